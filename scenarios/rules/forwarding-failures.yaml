description: A message that cannot be forwarded is dead-lettered at its source.

queues:
  source: {forward_to: target, max_size: 5KB}
  target: {max_size: 1KB}
  to-convoy: {forward_to: convoy}
  convoy: {requires_session: true, max_size: 1KB}
  to-topic: {forward_to: news}
  to-split: {forward_to: split}
  split: {enable_partitioning: true}
topics:
  news: {subscriptions: {ordered: {requires_session: true}}}

script:
  # FWD-11. FWD-4: the sender hears nothing of it.
  - {send: source, batch: [{message_id: fits}, {message_id: no-room}]}
  - {receive: target, receive_mode: receive_and_delete, expect: [fits]}

  # FWD-12
  - {do: update, entity: target, status: disabled}
  - {send: source}
  - {do: update, entity: target, status: send_disabled}
  - {send: source}
  - {do: update, entity: target, status: receive_disabled}
  - {send: source}
  - {check: active(target) == 1}

  # FWD-13
  - {do: delete, entity: target}
  - {send: source}
  - {do: create, queue: target}

  # FWD-16: new messages flow again, and the dead letters stay. FWD-10: in the ordinary dead-letter queue.
  - {send: source, message_id: new}
  - {peek: target, expect: [new]}
  - peek: source/$DeadLetterQueue
    expect:
      - {message_id: no-room, dead_letter_reason: QuotaExceeded}
      - {dead_letter_reason: MessagingEntityDisabled}
      - {dead_letter_reason: MessagingEntityDisabled}
      - {dead_letter_reason: MessagingEntityNotFound}
  - {peek: source/$Transfer/$DeadLetterQueue, expect: nothing}
  - {do: update, entity: source, max_size: 4KB}
  - {send: source, expect: {error: QuotaExceeded}}

  # FWD-14
  - {send: to-convoy}
  - {send: to-topic}
  - {check: [in_dead_letter(to-convoy) == 1, in_dead_letter(to-topic) == 0, in_dead_letter(news/ordered) == 1]}

  # FWD-17: the session id is checked before the quota, and the status before both.
  - {send: convoy, session_id: s}
  - {send: to-convoy}
  - {do: update, entity: convoy, status: disabled}
  - {send: to-convoy}
  - peek: to-convoy/$DeadLetterQueue
    expect:
      - {dead_letter_reason: Session ID is null}
      - {dead_letter_reason: Session ID is null}
      - {dead_letter_reason: MessagingEntityDisabled}

  # FWD-17: a transient failure only delays.
  - {do: partition_down, entity: split, partition_key: k}
  - {send: to-split, partition_key: k}
  - {check: [active(to-split) == 1, dead_lettered(to-split) == 0]}
  - {do: partition_up, entity: split, partition_key: k}
  - {check: active(split) == 1}
