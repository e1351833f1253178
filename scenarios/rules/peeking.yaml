description: A peek shows messages in every state, and changes none.

queues:
  work: {}
  long: {}
  convoy: {requires_session: true}

script:
  # PEEK-1, PEEK-4
  - send: work
    batch:
      - {message_id: locked}
      - {message_id: put-off}
      - {message_id: dead}
      - {message_id: later, delay: 1h}
      - {message_id: expired, time_to_live: 1s}
      - {message_id: free}
  - {receive: work, as: [locked, put-off, dead]}
  - {defer: put-off}
  - {dead_letter: dead}
  - {wait: 1s}
  - {peek: work, repeat: 2, expect: [locked, put-off, {message_id: later, state: scheduled}, expired, free]}
  - {peek: work/$DeadLetterQueue, expect: [dead]}

  # PEEK-2: each receiver has its own cursor.
  - {peek: work, cursor: one, count: 2, expect: [locked, put-off]}
  - {peek: work, cursor: two, count: 1, expect: [locked]}
  - {peek: work, cursor: one, expect: [later, expired, free]}
  - {peek: work, cursor: one, expect: nothing}
  - {peek: work, cursor: one, start: 2, count: 1, expect: [put-off]}
  - {peek: work, cursor: one, count: 1, expect: [later]}
  - {receive: work, expect: {message_id: free, delivery_count: 1}}

  # PEEK-3
  - {send: long, batch: 300}
  - {peek: long, cursor: one, count: 1000, expect: {count: 250}}
  - {peek: long, cursor: one, count: 1000, expect: {count: 50}}

  # PEEK-5
  - {send: convoy, batch: [{message_id: a, session_id: s}, {message_id: b, session_id: t}]}
  - {peek: convoy, expect: [a, b]}
  - {accept_session: convoy, session_id: t, as: t}
  - {peek: t, expect: [b]}
