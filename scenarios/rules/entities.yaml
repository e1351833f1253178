description: Entities are created, named, changed and deleted as in Azure.

queues:
  Work: {}
  counted: {}
topics:
  news: {subscriptions: {all: {}}}

script:
  # ENT-9, ENT-11: names ignore case, and queues and topics share them.
  - {send: WORK, message_id: a}
  - {peek: work, expect: [a]}
  - {do: create, queue: work, expect: {error: MessagingEntityAlreadyExists}}
  - {do: create, queue: NEWS, expect: {error: MessagingEntityAlreadyExists}}
  - {send: nowhere, expect: {error: MessagingEntityNotFound}}
  - {receive: news/nobody, expect: {error: MessagingEntityNotFound}}
  - {do: delete, entity: nowhere, expect: {error: MessagingEntityNotFound}}

  # ENT-10: Azure's paths.
  - {send: news, message_id: b}
  - {receive: news/Subscriptions/all, as: b, expect: {message_id: b}}
  - {dead_letter: b}
  - {peek: news/Subscriptions/all/$DeadLetterQueue, expect: [b]}
  - {peek: work/$Transfer/$DeadLetterQueue, expect: nothing}

  # ENT-4, ENT-6: the ends of each range. ERR-3: a bad value is an Argument error.
  - {do: update, entity: work, lock_duration: 5s, duplicate_detection_history_time_window: 20s}
  - {do: update, entity: work, lock_duration: 5m, duplicate_detection_history_time_window: 7d}
  - {do: update, entity: work, lock_duration: 4s, expect: {error: Argument}}
  - {do: update, entity: work, lock_duration: 301s, expect: {error: Argument}}
  - {do: update, entity: work, duplicate_detection_history_time_window: 19s, expect: {error: Argument}}
  - {do: update, entity: work, duplicate_detection_history_time_window: 8d, expect: {error: Argument}}
  - {do: update, entity: work, max_delivery_count: 0, expect: {error: Argument}}
  - {do: update, entity: work, default_message_time_to_live: 999ms, expect: {error: Argument}}
  - {do: update, entity: work, auto_delete_on_idle: 299s, expect: {error: Argument}}

  # ENT-7: three properties are fixed at creation.
  - {do: update, entity: work, enable_partitioning: true, expect: {error: Argument}}
  - {do: update, entity: work, requires_session: true, expect: {error: Argument}}
  - {do: update, entity: work, requires_duplicate_detection: true, expect: {error: Argument}}

  # ENT-12: deletion takes messages, sub-queues and subscriptions along.
  - {receive: work, as: a}
  - {dead_letter: a}
  - {send: work}
  - {do: delete, entity: work}
  - {do: create, queue: work}
  - {peek: work, expect: nothing}
  - {peek: work/$DeadLetterQueue, expect: nothing}
  - {do: delete, entity: news}
  - {do: create, topic: news}
  - {peek: news/all, expect: {error: MessagingEntityNotFound}}

  # ENT-13: the counts. Azure's active count is `active` plus `deferred` here.
  - {send: counted, batch: 4}
  - {send: counted, delay: 1h}
  - {receive: counted, as: [locked, put-off, dead]}
  - {defer: put-off}
  - {dead_letter: dead}
  - {check: [active(counted) == 2, deferred(counted) == 1, in_dead_letter(counted) == 1, scheduled(counted) == 1]}
