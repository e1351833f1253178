description: A peek-lock hides a message until it is settled or the lock runs out.

queues:
  work: {lock_duration: 30s}
  once: {}
  changed: {}

script:
  # LOCK-1, LOCK-3: the lowest free number, hidden until exactly the end of its lock.
  - {send: work, batch: [{message_id: a}, {message_id: b}, {message_id: c}]}
  - {receive: work, as: a, expect: {message_id: a, locked_until: 30s}}
  - {wait: 29999ms}
  - {receive: work, as: b, expect: {message_id: b}}
  - {wait: 1ms}

  # LOCK-10: the lock is lost although nobody has taken the message.
  - {complete: a, expect: {error: MessageLockLost}}
  - {renew: a, expect: {error: MessageLockLost}}

  # LOCK-7: it is back in its old place. LOCK-3: with a new token.
  - {receive: work, as: again, expect: {message_id: a}}
  - {complete: a, expect: {error: MessageLockLost}}

  # LOCK-6, LOCK-7, LOCK-8
  - {abandon: b}
  - {abandon: again, properties: {tries: 2}}
  - {receive: work, as: a, expect: {message_id: a, properties: {tries: 2}}}
  - {defer: a, properties: {tries: 3}}
  - {receive_deferred: a, as: a, expect: {properties: {tries: 3}}}
  - {dead_letter: a, properties: {blame: us}}
  - {peek: work/$DeadLetterQueue, expect: {properties: {tries: 3, blame: us}}}

  # LOCK-9: a renewal counts from now, as often as is wanted.
  - {receive: work, as: b, expect: {message_id: b}}
  - {wait: 20s}
  - {renew: b, expect: {locked_for: 30s}}
  - {wait: 20s}
  - {renew: b, repeat: 3, expect: {locked_for: 30s}}
  - {wait: 29s}
  - {complete: b}
  - {complete: b, expect: {error: MessageLockLost}}
  - {peek: work, expect: [c]}

  # LOCK-4, LOCK-5
  - {send: once}
  - {peek: once, as: peeked}
  - {complete: peeked, expect: {error: InvalidOperation}}
  - {receive: once, receive_mode: receive_and_delete, as: taken}
  - {peek: once, expect: nothing}
  - {abandon: taken, expect: {error: InvalidOperation}}

  # LOCK-13: an update drops the locks, and counts no delivery.
  - {send: changed}
  - {receive: changed, as: held}
  - {do: update, entity: changed, max_delivery_count: 5}
  - {complete: held, expect: {error: MessageLockLost}}
  - {receive: changed, as: held, expect: {delivery_count: 1}}
  - {do: drop_locks}
  - {complete: held, expect: {error: MessageLockLost}}
  - {receive: changed, expect: {delivery_count: 1}}
