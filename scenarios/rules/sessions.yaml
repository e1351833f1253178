description: A session has one holder at a time, who gets its messages in order.

queues:
  work: {requires_session: true, lock_duration: 30s}
  plain: {}
  choice: {requires_session: true}
  poison: {requires_session: true, max_delivery_count: 1}
topics:
  news: {subscriptions: {ordered: {requires_session: true}, plain: {}}}

script:
  # SESS-1, SESS-2
  - {send: work, expect: {error: InvalidOperation}}
  - {send: work, delay: 1m, expect: {error: InvalidOperation}}
  - {send: news}
  - {peek: news/ordered/$DeadLetterQueue, expect: [{dead_letter_reason: Session ID is null}]}
  - {peek: news/plain, expect: {count: 1}}

  # SESS-3
  - {receive: work, expect: {error: InvalidOperation}}
  - {accept_session: plain, expect: {error: InvalidOperation}}
  - {send: plain, session_id: p, batch: 2}
  - {receive: plain, expect: {count: 2, session_id: p}}

  # SESS-5: an empty session can be taken by name. SESS-4: its lock covers later arrivals.
  - {accept_session: work, session_id: s, as: s, expect: {locked_for: 30s}}
  - {accept_session: work, session_id: s, expect: {error: SessionCannotBeLocked}}
  - {accept_session: work, session_id: S}
  - {send: work, session_id: s, batch: [{message_id: a}, {message_id: b}, {message_id: c}]}
  - {accept_session: work, expect: {error: ServiceTimeout}}

  # SESS-8, SESS-10
  - {receive: s, count: 2, as: [a, b], expect: [a, b]}
  - {abandon: b}
  - {receive: s, as: b, expect: {message_id: b, delivery_count: 2}}

  # SESS-9, SESS-11: messages stay with the session for as long as it is renewed, and only renewal extends it.
  - {renew: a, expect: {error: InvalidOperation}}
  - {wait: 20s}
  - {renew: s, expect: {locked_for: 30s}}
  - {wait: 20s}
  - {complete: a}
  - {receive: s, as: c, expect: [c]}
  - {send: work, session_id: s, message_id: d}
  - {wait: 10s}

  # SESS-12
  - {receive: s, expect: {error: SessionLockLost}}
  - {abandon: b, expect: {error: SessionLockLost}}
  - {renew: s, expect: {error: SessionLockLost}}
  - {get_state: s, expect: {error: SessionLockLost}}
  - {set_state: s, state: late, expect: {error: SessionLockLost}}

  # SESS-13: only what was delivered counts a delivery.
  - {accept_session: work, as: s}
  - {receive: s, as: [b, c, d], expect: [{delivery_count: 3}, {delivery_count: 2}, {delivery_count: 1}]}

  # SESS-17: a dead letter leaves a gap, and is read without a session.
  - {dead_letter: b}
  - {complete: [c, d]}
  - {receive: work/$DeadLetterQueue, expect: [b]}
  - {check: gaps(work) == 1}

  # SESS-14: a close counts no delivery, so a poison message comes back for ever.
  - {send: poison, session_id: s}
  - {accept_session: poison, as: s}
  - {receive: s}
  - {close: s}
  - {accept_session: poison, as: s}
  - {receive: s, expect: {delivery_count: 1}}

  # SESS-6: deferred and scheduled messages, and state, do not make a session available.
  - {send: choice, session_id: put-off}
  - {accept_session: choice, as: s}
  - {receive: s, as: m}
  - {defer: m}
  - {set_state: s, state: waiting}
  - {close: s}
  - {send: choice, session_id: later, delay: 1d}
  - {accept_session: choice, expect: {error: ServiceTimeout}}

  # SESS-7: the session that has waited longest.
  - {send: choice, batch: [{session_id: z}, {session_id: y}, {session_id: z}]}
  - {accept_session: choice, expect: {session_id: z}}
  - {accept_session: choice, expect: {session_id: y}}
