description: The operations of a transaction take effect together, or not at all.

queues:
  work: {lock_duration: 30s}
  other: {}
  convoy: {requires_session: true}
  split: {enable_partitioning: true}
  bulk: {}

script:
  # TX-3: a rollback leaves the lock. TX-1: a receive is no part of the transaction.
  - {send: work, batch: [{message_id: a}, {message_id: b}, {message_id: c}, {message_id: d}, {message_id: e}]}
  - rollback: true
    transaction:
      - {receive: work, as: [a, b, c, d, e]}
      - {complete: a}
      - {send: work}
  - {receive: work, expect: nothing}

  # TX-1, TX-2: nothing shows before the commit.
  - transaction:
      - {wait: 10s}
      - {complete: a}
      - {abandon: b}
      - {defer: c}
      - {dead_letter: d}
      - {renew: e}
      - {send: work, message_id: f}
      - {peek: work, expect: [a, b, {message_id: c, state: active}, d, e]}
  - {peek: work, expect: [b, {message_id: c, state: deferred}, e, f]}
  - {wait: 29s}
  - {complete: e}
  - {accept_session: convoy, session_id: s, as: s}
  - transaction:
      - {set_state: s, state: done}
      - {get_state: s, expect: nothing}
  - {get_state: s, expect: {state: done}}

  # TX-5
  - {receive: work, as: b}
  - transaction:
      - {send: work}
      - {complete: b}
      - {wait: 30s}
    expect: {error: MessageLockLost}
  - {peek: work, expect: [b, c, f]}

  # TX-4: two minutes, and a hundred messages.
  - transaction: [{send: bulk, batch: 100}, {send: bulk, expect: {error: QuotaExceeded}}, {wait: 119s}]
  - {transaction: [{send: bulk}, {wait: 2m}], expect: {error: InvalidOperation}}
  - {check: active(bulk) == 100}

  # TX-6: one entity, and one partition.
  - cross_entity: false
    transaction:
      - {send: work}
      - {send: other, expect: {error: InvalidOperation}}
  - transaction:
      - {send: split, expect: {error: InvalidOperation}}
      - {send: split, partition_key: k, repeat: 2}
      - {send: split, partition_key: other, expect: {error: InvalidOperation}}
  - {check: active(split) == 2}
