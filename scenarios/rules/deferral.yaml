description: A deferred message waits, for ever if need be, for somebody who knows its number.

queues:
  work: {lock_duration: 30s}
  limited: {lock_duration: 30s, max_delivery_count: 2}
  dropping: {max_size: 1KB}
  keeping: {dead_lettering_on_message_expiration: true}
  convoy: {requires_session: true}

script:
  # DEF-1
  - {send: work, batch: [{message_id: a}, {message_id: b}, {message_id: c}]}
  - {peek: work, as: peeked}
  - {defer: peeked, expect: {error: InvalidOperation}}
  - {receive: work, as: [a, b]}
  - {defer: [a, b]}
  - {complete: a, expect: {error: MessageLockLost}}

  # DEF-2. DEF-14: no timer brings it back.
  - {wait: 30d}
  - {peek: work, expect: [{state: deferred}, {state: deferred}, {state: active}]}
  - {receive: work, as: c, expect: [c]}
  - {abandon: c}

  # DEF-5, DEF-6: a missing or active number spoils the whole fetch.
  - {receive_deferred: [1, 99], from: work, expect: {error: MessageNotFound}}
  - {receive_deferred: [a, c], expect: {error: MessageNotFound}}
  - {receive_deferred: [], from: work, expect: nothing}

  # DEF-3, DEF-4: the number is enough, and the fetch takes a lock.
  - {receive_deferred: [1, 2], from: work, as: [a, b], expect: {count: 2, state: deferred, locked_for: 30s}}
  - {receive_deferred: a, expect: {error: MessageNotFound}}
  - {renew: a}

  # DEF-7, DEF-8: however the lock ends, the message is deferred again, with one more delivery.
  - {abandon: a}
  - {defer: b}
  - {receive_deferred: [a, b], expect: {count: 2, delivery_count: 3}}
  - {wait: 30s}
  - {receive: work, expect: [c]}
  - {receive_deferred: a, as: a, expect: {delivery_count: 4}}
  - {send: limited}
  - {receive: limited, as: m}
  - {defer: m}
  - {receive_deferred: m}

  # DEF-9, DEF-4
  - {dead_letter: a}
  - {receive: work/$DeadLetterQueue, expect: {message_id: a, state: active}}
  - {receive_deferred: b, receive_mode: receive_and_delete}
  - {peek: work, expect: [c]}

  # DEF-8: the lock on the last allowed delivery runs out.
  - {wait: 30s}
  - {check: dead_lettered.MaxDeliveryCountExceeded(limited) == 1}

  # DEF-10, DEF-11: it holds its room past its time to live, until a fetch finds it expired.
  - {send: dropping, time_to_live: 10s}
  - {send: keeping, time_to_live: 10s}
  - {receive: dropping, as: dropped}
  - {receive: keeping, as: kept}
  - {defer: [dropped, kept]}
  - {wait: 365d}
  - {receive: dropping, expect: nothing}
  - {send: dropping, expect: {error: QuotaExceeded}}
  - {receive_deferred: dropped, expect: {error: MessageNotFound}}
  - {receive_deferred: kept, expect: {error: MessageNotFound}}
  - {check: [lost.expired(dropping) == 1, dead_lettered.TTLExpiredException(keeping) == 1]}
  - {send: dropping}

  # DEF-13: the session goes on. DEF-12: only its holder can fetch.
  - {send: convoy, session_id: s, batch: [{message_id: first}, {message_id: second}]}
  - {accept_session: convoy, as: s}
  - {receive: s, as: first}
  - {defer: first}
  - {receive: s, expect: [second]}
  - {receive_deferred: first, from: convoy, expect: {error: InvalidOperation}}
  - {accept_session: convoy, session_id: other, as: other}
  - {receive_deferred: first, from: other, expect: {error: MessageNotFound}}
  - {close: s}
  - {receive_deferred: first, expect: {error: SessionLockLost}}
  - {accept_session: convoy, session_id: s, as: s}
  - {receive_deferred: first, from: s, expect: [first]}
