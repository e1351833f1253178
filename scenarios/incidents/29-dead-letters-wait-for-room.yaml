# https://github.com/Azure/azure-service-bus/issues/666
# Dead letters are forwarded to a topic that is full. They wait where they are (FWD-22), and nobody may
# receive them there (FWD-21). Making room is all that it takes.
description: Are dead letters lost when their destination is full?

queues:
  orders: {forward_dead_lettered_messages_to: errors}
topics:
  errors:
    max_size: 2KB  # room for two
    subscriptions:
      support: {}

script:
  - {send: orders, size: 1KB, batch: 5}
  - {receive: orders, as: [a, b, c, d, e]}
  - {dead_letter: [a, b, c, d, e]}
  - {check: [active(errors) == 2, in_dead_letter(orders) == 3]}
  - {receive: orders/$DeadLetterQueue, expect: {error: InvalidOperation}}

  - {receive: errors/support, receive_mode: receive_and_delete, count: 1}
  - {check: [active(errors) == 2, in_dead_letter(orders) == 2]}

  # A disabled destination takes them all the same.
  - {do: update, entity: errors, status: disabled}
  - {receive: errors/support, receive_mode: receive_and_delete, count: 1, repeat: 4, expect: {count: 1}}
  - {check: [in_dead_letter == 0, completed(errors) == 5]}
