description: Basic has no transactions (ENT-1), and keeps a message for 14 days at most (ENT-5).

namespace: {tier: basic}
queues:
  work: {}

script:
  - transaction:
      - {send: work, expect: {error: InvalidOperation}}
  - {send: work, time_to_live: 30d}
  - {send: work}
  - {peek: work, expect: {count: 2, time_to_live: 14d}}
  - {do: update, entity: work, default_message_time_to_live: 15d, expect: {error: Argument}}
  - {do: update, entity: work, default_message_time_to_live: P10675199DT2H48M5.4775807S}
