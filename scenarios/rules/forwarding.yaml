description: Auto-forwarding moves each message on as a new send.

queues:
  source: {forward_to: target, default_message_time_to_live: 1h}
  target: {}
  backlog: {}
  drained: {default_message_time_to_live: 30m}
  to-topic: {forward_to: hub}
  convoy: {requires_session: true}
  to-convoy: {forward_to: convoy}
  q0: {forward_to: q1}
  q1: {forward_to: q2}
  q2: {forward_to: q3}
  q3: {forward_to: q4}
  q4: {forward_to: q5}
  q5: {}
  ping: {forward_to: pong}
  pong: {forward_to: ping}
topics:
  hub: {subscriptions: {red: {forward_to: target, rules: {red: colour = 'red'}}}}

script:
  # FWD-1, FWD-4, FWD-7: each message once, in order, among direct sends.
  - {send: source, batch: [{message_id: a}, {message_id: b}]}
  - {send: target, message_id: direct}
  - {send: source, message_id: c}
  - {receive: target, receive_mode: receive_and_delete, expect: [a, b, direct, c]}
  - {check: active(source) == 0}

  # FWD-2, FWD-18
  - {do: update, entity: backlog, forward_to: nowhere, expect: {error: Argument}}
  - {do: update, entity: backlog, forward_to: hub/red, expect: {error: Argument}}
  - {do: update, entity: backlog, forward_to: backlog, expect: {error: Argument}}

  # FWD-3
  - {receive: source, expect: {error: InvalidOperation}}
  - {peek: source, expect: {error: InvalidOperation}}
  - {receive: source/$DeadLetterQueue, expect: nothing}

  # FWD-5: the backlog moves, but not what is deferred. FWD-6: it starts afresh, and keeps its content.
  - {send: backlog}
  - {send: backlog, message_id: d, body: text, properties: {n: 1}, time_to_live: 1h}
  - {receive: backlog, as: [put-off, d]}
  - {defer: put-off}
  - {abandon: d}
  - {wait: 10m}
  - {do: update, entity: backlog, forward_to: drained}
  - receive: drained
    expect:
      - {message_id: d, body: text, properties: {n: 1}, sequence_number: 1, enqueued_sequence_number: 2,
         delivery_count: 1, enqueued_time: 10m, expires_at: 40m}
  - {check: deferred(backlog) == 1}

  # FWD-8: two forwards are two hops, and the topic's copy is none. Its rules apply (FWD-6).
  - {send: to-topic, batch: [{properties: {colour: red}}, {properties: {colour: blue}}]}
  - {receive: target, expect: [{hops: 2}]}

  # FWD-15
  - {do: update, entity: convoy, forward_to: target, expect: {error: Argument}}
  - {send: to-convoy, session_id: s}
  - {accept_session: convoy, expect: {session_id: s}}

  # FWD-9, DLQ-6: four hops are made, and the fifth is not.
  - {send: q1, message_id: near}
  - {send: q0, message_id: far}
  - {peek: q5, expect: [near]}
  - peek: q4/$DeadLetterQueue
    expect:
      - {message_id: far, dead_letter_reason: MaxTransferHopCountExceeded,
         dead_letter_error_description: Maximum transfer hop count is exceeded.}

  # FWD-18: so a cycle ends too.
  - {send: ping}
  - {check: [dead_lettered.MaxTransferHopCountExceeded(ping) == 1, forwarded(p*ng) == 4]}
