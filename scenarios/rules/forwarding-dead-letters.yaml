description: Dead letters can be forwarded too, and wait where they cannot go.

queues:
  work: {forward_dead_lettered_messages_to: errors}
  convoy: {requires_session: true, forward_dead_lettered_messages_to: errors}
  errors: {max_size: 1KB}
  ping: {forward_to: pong, forward_dead_lettered_messages_to: errors}
  pong: {forward_to: ping}

script:
  # FWD-19, FWD-20, FWD-21
  - {send: work, batch: [{message_id: a}, {message_id: b}, {message_id: c}, {message_id: d}]}
  - {receive: work, as: [a, b, c, d]}
  - {dead_letter: a, reason: Bad}
  - {peek: errors, expect: [{message_id: a, dead_letter_reason: Bad, dead_letter_source: work, hops: 1}]}
  - {receive: work/$DeadLetterQueue, expect: {error: InvalidOperation}}

  # FWD-22: a full destination makes it wait, a disabled one takes it, and a deleted one makes it wait.
  - {dead_letter: b}
  - {check: in_dead_letter(work) == 1}
  - {receive: errors, receive_mode: receive_and_delete, expect: {message_id: a}}
  - {receive: errors, receive_mode: receive_and_delete, expect: {message_id: b}}
  - {do: update, entity: errors, status: disabled}
  - {dead_letter: c}
  - {check: active(errors) == 1}
  - {do: delete, entity: errors}
  - {dead_letter: d}
  - {check: in_dead_letter(work) == 1}
  - {do: create, queue: errors}

  # FWD-19: from a session entity.
  - {send: convoy, session_id: s, message_id: e}
  - {accept_session: convoy, as: s}
  - {receive: s, as: e}
  - {dead_letter: e}

  # FWD-23: a message that has run out of hops stays.
  - {send: ping}
  - {check: in_dead_letter(ping) == 1}
  - {peek: errors, expect: [d, e]}
