description: A send whose answer is lost is stored and then retried, so it is stored again (SEND-1).

queues:
  plain: {}
  unique: {requires_duplicate_detection: true}
  closed: {status: disabled}

producers:
  to-$queue: {for: {queue: [plain, unique]}, to: $queue, count: 1, lost_acknowledgements: 100%}
  to-closed: {to: closed, count: 1}

timeline:
  - {at: 1s, do: update, entity: closed, status: active}

expect:
  # ERR-1, CLI-16: a timeout is transient, so there are four attempts.
  - active(plain) == 4
  - send_failed.ServiceTimeout(plain) == 1
  - active(unique) == 1
  # ERR-2: a retry would have found the queue open.
  - send_failed.MessagingEntityDisabled == 1
  - active(closed) == 0
