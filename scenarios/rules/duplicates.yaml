description: A repeated message id is accepted and thrown away.

queues:
  work: {requires_duplicate_detection: true}
  split: {requires_duplicate_detection: true, enable_partitioning: true}
  later: {requires_duplicate_detection: true}
  source: {forward_to: target}
  target: {requires_duplicate_detection: true}
topics:
  news: {requires_duplicate_detection: true, subscriptions: {a: {}, b: {}}}

script:
  # DUP-1: whatever the content.
  - {send: work, message_id: a, body: first}
  - {send: work, message_id: a, body: second}
  - {receive: work, receive_mode: receive_and_delete, expect: [{body: first}]}

  # DUP-4: the original has gone, and a retry under its id is lost all the same.
  - {wait: 599s}
  - {send: work, message_id: a}
  - {peek: work, expect: nothing}

  # DUP-3, DUP-5: ten minutes from the first send. Duplicates took no number, and case matters.
  - {wait: 1s}
  - {send: work, batch: [{message_id: a}, {message_id: A}, {message_id: a}]}
  - {peek: work, expect: [{message_id: a, sequence_number: 2}, {message_id: A, sequence_number: 3}]}

  # DUP-2
  - {send: split, message_id: a, partition_key: one, repeat: 2}
  - {send: split, message_id: a, partition_key: two}
  - {check: active(split) == 2}

  # DUP-6: one history, timed from submission.
  - {send: later, message_id: a, delay: 1h}
  - {send: later, message_id: a}
  - {send: later, message_id: a, delay: 2h, as: numbered}
  - {check: duplicates_dropped(later) == 2}
  - {wait: 10m}
  - {send: later, message_id: a}
  - {wait: 3h}
  - {receive: later, expect: [a, a]}

  # DUP-7
  - {send: news, message_id: a, repeat: 2}
  - {check: [duplicates_dropped(news) == 1, active(news/a) == 1, active(news/b) == 1]}
  - {send: source, message_id: a, repeat: 2}
  - {peek: target, expect: [a]}
