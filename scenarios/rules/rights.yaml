description: Each operation needs Send, Listen or Manage, and is otherwise refused (AUTH-6).

params:
  refused: &refused {error: UnauthorizedAccess}

queues:
  work: {}
  other: {}
  convoy: {requires_session: true}
topics:
  news: {subscriptions: {all: {}}}

script:
  # AUTH-1
  - {send: work, rights: send, batch: 2}
  - {send: work, rights: listen, expect: *refused}

  # AUTH-2
  - {receive: work, rights: send, expect: *refused}
  - {peek: work, rights: send, expect: *refused}
  - {receive: work/$DeadLetterQueue, rights: send, expect: *refused}
  - {receive: work, rights: listen, as: m}
  - {renew: m, rights: send, expect: *refused}
  - {defer: m, rights: send, expect: *refused}
  - {complete: m, rights: listen}
  - {accept_session: convoy, session_id: s, rights: send, expect: *refused}
  - {accept_session: convoy, session_id: s, rights: listen, as: s}
  - {set_state: s, state: x, rights: send, expect: *refused}
  - {do: add_rule, entity: news/all, rule: r, sql: 1=1, rights: send, expect: *refused}
  - {do: add_rule, entity: news/all, rule: r, sql: 1=1, rights: listen}
  - {do: remove_rule, entity: news/all, rule: r, rights: listen}

  # AUTH-3
  - {do: create, queue: new, rights: [send, listen], expect: *refused}
  - {do: create, queue: new, rights: manage}
  - {send: new, rights: {new: manage}}
  - {receive: new, rights: {new: manage}}
  - {do: delete, entity: new, rights: [send, listen], expect: *refused}

  # AUTH-4
  - {send: work, delay: 1h, rights: listen, expect: *refused}
  - {send: work, delay: 1h, rights: send, as: later}
  - {cancel: later, rights: listen, expect: *refused}
  - {cancel: later, rights: send}

  # AUTH-5
  - {send: other, rights: {work: send}, expect: *refused}
  - {receive: news/all, rights: {news: listen}}

  # FWD-25: linking needs Manage on both ends, and sending only Send on the source.
  - {do: update, entity: other, forward_to: work, rights: {other: manage, work: send}, expect: *refused}
  - {do: update, entity: other, forward_to: work, rights: {work: manage}, expect: *refused}
  - {do: update, entity: other, forward_to: work, rights: {other: manage, work: manage}}
  - {send: other, rights: {other: send}}
  - {check: forwarded == 1}
