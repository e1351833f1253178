description: What a send stores, and how it is numbered.

assumptions: {message_overhead: 100B}
queues:
  work: {}
  small: {max_message_size: 1100B}
  split: {enable_partitioning: true}
topics:
  empty: {}
  news: {subscriptions: {all: {}, red: {rules: {red: colour = 'red'}}}}

script:
  # SEQ-1, SEND-4: numbers start at 1 and have no gaps, as a refused batch stores nothing.
  - {wait: 5s}
  - {send: work, message_id: a, expect: {sequence_number: 1}}
  - {send: work, batch: [{message_id: x}, {message_id: y, size: 101MB}], expect: {error: MessageSizeExceeded}}
  - {send: work, batch: [{message_id: b}, {message_id: c}]}
  - peek: work
    expect:
      - {message_id: a, sequence_number: 1, enqueued_time: 5s}
      - {message_id: b, sequence_number: 2}
      - {message_id: c, sequence_number: 3}

  # SEQ-3: no settlement changes the number or the time.
  - {wait: 5s}
  - {receive: work, as: a}
  - {abandon: a}
  - {receive: work, as: a, expect: {sequence_number: 1, enqueued_time: 5s}}
  - {defer: a}
  - {receive_deferred: a, as: a, expect: {sequence_number: 1, enqueued_time: 5s}}
  - {receive: work, as: b}
  - {dead_letter: b}
  - {receive: work/$DeadLetterQueue, expect: {sequence_number: 2, enqueued_time: 5s}}

  # SEND-2: the overhead counts towards the limit.
  - {send: small, size: 1000B}
  - {send: small, size: 1001B, expect: {error: MessageSizeExceeded}}

  # SEND-5
  - {send: split, partition_key: k, batch: 2}
  - {send: split, batch: [{partition_key: k}, {partition_key: l}], expect: {error: InvalidOperation}}

  # SEND-7
  - {send: empty}
  - {check: unrouted(empty) == 1}

  # SEQ-2: a subscription counts its own copies.
  - {send: news, properties: {colour: blue}}
  - {send: news, properties: {colour: red}}
  - {peek: news/red, expect: [{sequence_number: 1, enqueued_sequence_number: 2}]}
