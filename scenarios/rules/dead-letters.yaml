description: A dead-letter queue keeps what it gets until somebody takes it.

queues:
  work: {lock_duration: 20s, default_message_time_to_live: 1m}
topics:
  news: {}

script:
  # DLQ-1
  - {send: work/$DeadLetterQueue, expect: {error: InvalidOperation}}
  - {do: delete, entity: work/$DeadLetterQueue, expect: {error: InvalidOperation}}
  - {receive: news/$DeadLetterQueue, expect: {error: MessagingEntityNotFound}}

  # DLQ-5. DLQ-2: a year outlasts the time to live.
  - {send: work, batch: [{message_id: a}, {message_id: b}, {message_id: c}]}
  - {receive: work, as: [a, b, c]}
  - {dead_letter: [c, b]}
  - {dead_letter: a, reason: BadAddress, description: no such street}
  - {wait: 365d}
  - peek: work/$DeadLetterQueue
    expect:
      - {dead_letter_reason: BadAddress, dead_letter_error_description: no such street}
      - {dead_letter_reason: null, dead_letter_error_description: null}
      - c

  # DLQ-3: by number, under the parent's lock duration. DLQ-4: there is no further place to go.
  - {receive: work/$DeadLetterQueue, as: a, expect: {message_id: a, locked_for: 20s}}
  - {dead_letter: a, expect: {error: InvalidOperation}}
  - {defer: a}
  - {receive: work/$DeadLetterQueue, receive_mode: receive_and_delete, expect: {message_id: b}}
  - {receive_deferred: a, as: a}
  - transaction:
      - {complete: a}
  - {peek: work/$DeadLetterQueue, expect: [c]}
