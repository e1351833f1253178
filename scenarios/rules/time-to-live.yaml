description: When a message expires, and what becomes of it.

queues:
  capped: {default_message_time_to_live: 1m}
  dropping: {}
  keeping: {dead_lettering_on_message_expiration: true}
  last-try: {dead_lettering_on_message_expiration: true, max_delivery_count: 1}
  convoy: {requires_session: true, dead_lettering_on_message_expiration: true}
topics:
  news:
    default_message_time_to_live: 1h
    subscriptions: {short: {default_message_time_to_live: 1m}, long: {default_message_time_to_live: 1d}}

script:
  # TTL-1, TTL-3
  - {wait: 10s}
  - {send: capped, batch: [{time_to_live: 5s}, {time_to_live: 1h}, {}]}
  - {send: capped, time_to_live: 0, expect: {error: Argument}}
  - {do: update, entity: capped, default_message_time_to_live: 1s}
  - {peek: capped, expect: [{expires_at: 15s}, {time_to_live: 1m, expires_at: 70s}, {time_to_live: 1m}]}

  # TTL-2
  - {send: news, batch: [{time_to_live: 5s}, {}]}
  - {peek: news/short, expect: [{time_to_live: 5s}, {time_to_live: 1m}]}
  - {peek: news/long, expect: [{time_to_live: 5s}, {time_to_live: 1h}]}

  # TTL-4: gone at exactly its time. TTL-5: but counted until a receiver comes.
  - {send: dropping, batch: [{time_to_live: 10s}, {message_id: alive, time_to_live: 10001ms}]}
  - {send: keeping, time_to_live: 10s}
  - {wait: 10s}
  - {peek: dropping, expect: {count: 2}}
  - {check: [expired == 0, dead_lettered == 0]}
  - {receive: dropping, expect: [alive]}
  - {receive: keeping, expect: nothing}
  - {check: [expired(dropping) == 1, in_dead_letter(dropping) == 0, dead_lettered.TTLExpiredException(keeping) == 1]}

  # TTL-6: a lock keeps a message alive, and no longer than it lasts.
  - {send: keeping, time_to_live: 10s, batch: 3}
  - {receive: keeping, as: [completed, abandoned, forgotten]}
  - {wait: 20s}
  - {complete: completed}
  - {abandon: abandoned}
  - {check: dead_lettered.TTLExpiredException(keeping) == 2}
  - {wait: 40s}
  - {check: dead_lettered.TTLExpiredException(keeping) == 3}

  # TTL-7
  - {send: last-try, time_to_live: 10s}
  - {receive: last-try}
  - {wait: 1m}
  - {peek: last-try/$DeadLetterQueue, expect: {dead_letter_reason: TTLExpiredException}}

  # TTL-8: one expiry takes its whole session, except what is deferred or locked.
  - send: convoy
    session_id: s
    batch: [{message_id: put-off}, {message_id: locked}, {message_id: a}, {message_id: b, time_to_live: 10s}]
  - {send: convoy, session_id: other, message_id: bystander}
  - {accept_session: convoy, session_id: s, as: s}
  - {receive: s, as: [put-off, locked]}
  - {defer: put-off}
  - {wait: 10s}
  - {check: dead_lettered(convoy) == 0}
  - {receive: s, expect: nothing}
  - {peek: convoy/$DeadLetterQueue, expect: [a, b]}
  - {peek: convoy, expect: [put-off, locked, bystander]}

  # TTL-9: it runs from activation.
  - {send: keeping, delay: 5m, time_to_live: 10m, batch: 2}
  - {wait: 899s}
  - {receive: keeping, expect: {state: active}}
  - {wait: 1s}
  - {receive: keeping, expect: nothing}
