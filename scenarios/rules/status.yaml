description: An entity's status closes it to sends, to receives or to both.

queues:
  work: {}
  convoy: {requires_session: true, status: receive_disabled}
  source: {forward_to: target, status: receive_disabled}
  target: {}
topics:
  news: {subscriptions: {all: {}}}

script:
  # STAT-1, STAT-2
  - {send: work, batch: [{message_id: a}, {message_id: b}]}
  - {do: update, entity: work, status: send_disabled}
  - {send: work, expect: {error: MessagingEntityDisabled}}
  - {receive: work, as: a, expect: {message_id: a}}
  - {defer: a}
  - {do: update, entity: work, status: receive_disabled}
  - {send: work, message_id: c}
  - {receive: work, expect: {error: MessagingEntityDisabled}}
  - {do: update, entity: work, status: disabled}
  - {send: work, expect: {error: MessagingEntityDisabled}}
  - {receive: work, expect: {error: MessagingEntityDisabled}}

  # STAT-6: what counts as a send or a receive.
  - {send: work, delay: 1m, expect: {error: MessagingEntityDisabled}}
  - {peek: work, expect: {error: MessagingEntityDisabled}}
  - {receive_deferred: a, expect: {error: MessagingEntityDisabled}}
  - {accept_session: convoy, session_id: s, expect: {error: MessagingEntityDisabled}}
  - {do: update, entity: work, status: active}
  - {peek: work, expect: [a, b, c]}
  - {send: source, message_id: held}
  - {peek: target, expect: nothing}
  - {do: update, entity: source, status: active}
  - {peek: target, expect: [held]}

  # STAT-4: a closed subscription goes on collecting.
  - {do: update, entity: news/all, status: disabled}
  - {send: news, message_id: d}
  - {receive: news/all, expect: {error: MessagingEntityDisabled}}
  - {do: update, entity: news/all, status: receive_disabled}
  - {send: news, message_id: e}
  - {receive: news/all, expect: {error: MessagingEntityDisabled}}
  - {do: update, entity: news/all, status: active}

  # STAT-3: a closed topic's subscriptions go on delivering.
  - {do: update, entity: news, status: send_disabled}
  - {send: news, expect: {error: MessagingEntityDisabled}}
  - {do: update, entity: news, status: disabled}
  - {send: news, expect: {error: MessagingEntityDisabled}}
  - {receive: news/all, expect: [d, e]}

  # STAT-5
  - {do: update, entity: news, status: receive_disabled, expect: {error: Argument}}
  - {do: update, entity: news/all, status: send_disabled, expect: {error: Argument}}
