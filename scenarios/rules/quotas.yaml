description: What fills a queue or a topic, and what a full one refuses.

queues:
  work: {max_size: 10KB}
  mixed: {max_size: 5KB}
  convoy: {max_size: 4KB, requires_session: true}
  large: {max_size: 8MB}
topics:
  news: {max_size: 4KB, subscriptions: {read: {}, stalled: {}}}
  films: {max_size: 12MB, subscriptions: {a: {}, b: {}}}

script:
  # QUOTA-1, QUOTA-2: the send that finds room may overshoot.
  - {send: work, repeat: 9}
  - {send: work, size: 5KB}
  - {send: work, size: 1B, expect: {error: QuotaExceeded}}

  # QUOTA-7: settling needs no room.
  - {receive: work, as: [a, b, c, d]}
  - {dead_letter: a, reason: Full}
  - {abandon: b}
  - {defer: c}
  - {complete: d}

  # QUOTA-3: dead, deferred, locked, expired and scheduled messages all hold room, and so does session state.
  - {send: mixed, batch: 3}
  - {send: mixed, time_to_live: 1s}
  - {send: mixed, delay: 1d}
  - {receive: mixed, as: [dead, put-off, locked]}
  - {dead_letter: dead}
  - {defer: put-off}
  - {wait: 2s}
  - {send: mixed, expect: {error: QuotaExceeded}}
  - {complete: locked}
  - {send: mixed}
  - {accept_session: convoy, session_id: s, as: s}
  - {set_state: s, size: 4KB}
  - {send: convoy, session_id: s, expect: {error: QuotaExceeded}}
  - {set_state: s, state: null}
  - {send: convoy, session_id: s}

  # QUOTA-6: each copy counts. QUOTA-4: so one stalled subscription stops every publisher.
  - {send: news, repeat: 2}
  - {send: news, expect: {error: QuotaExceeded}}
  - {receive: news/read, receive_mode: receive_and_delete, expect: {count: 2}}
  - {send: news}
  - {receive: news/read, receive_mode: receive_and_delete, expect: {count: 1}}
  - {send: news}
  - {receive: news/read, receive_mode: receive_and_delete, expect: {count: 1}}
  - {send: news, expect: {error: QuotaExceeded}}

  # QUOTA-5: 2MB counts as 4MB in a queue, and as 6MB in a topic with two subscriptions.
  - {send: large, size: 2MB, repeat: 2}
  - {send: large, expect: {error: QuotaExceeded}}
  - {send: films, size: 2MB, repeat: 2}
  - {send: films, expect: {error: QuotaExceeded}}
