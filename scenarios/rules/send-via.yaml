description: A transaction's sends to other entities go through the first one that it used.

queues:
  in: {}
  out: {max_size: 2KB}
  doomed: {}
topics:
  news: {subscriptions: {all: {}}}

script:
  # TX-7: receivers of the via entity never see it, and the transfer is a hop.
  - {send: in}
  - {receive: in, as: m}
  - transaction: [{send: out, message_id: a}, {complete: m}]
  - {peek: in, expect: nothing}
  - {peek: out, expect: [{message_id: a, hops: 1}]}

  # TX-8
  - transaction:
      - {send: in}
      - {receive: out, expect: {error: InvalidOperation}}
      - {send: out, message_id: b}

  # TX-9: the commit stands, whether the destination is full or disabled.
  - {receive: in, as: m}
  - transaction: [{complete: m}, {send: out}]
  - {peek: in, expect: nothing}
  - {do: update, entity: out, status: disabled}
  - {via: in, transaction: [{send: out}]}
  - peek: in/$Transfer/$DeadLetterQueue
    expect: [{dead_letter_reason: QuotaExceeded}, {dead_letter_reason: MessagingEntityDisabled}]
  - {peek: in/$DeadLetterQueue, expect: nothing}

  # TX-7: a subscription's sends go via its topic.
  - {send: news}
  - {receive: news/all, as: m}
  - transaction: [{complete: m}, {send: out, message_id: c}]
  - {peek: news/$Transfer/$DeadLetterQueue, expect: [c]}

  # TX-10
  - {do: delete, entity: doomed}
  - {via: in, transaction: [{send: doomed, expect: {error: MessagingEntityNotFound}}]}
