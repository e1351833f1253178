description: An entity that nobody uses for auto_delete_on_idle is deleted, messages and all.

params:
  idle: &idle {auto_delete_on_idle: 5m}

queues:
  unused: *idle
  sent-to: *idle
  received-from: *idle
  peeked: *idle
  updated: *idle
  scheduled: *idle
  forwarded-to: *idle
  source: {forward_to: forwarded-to, auto_delete_on_idle: 5m}
  dead-source: {forward_dead_lettered_messages_to: unused, auto_delete_on_idle: 5m}
topics:
  quiet: *idle
  published: {auto_delete_on_idle: 5m, subscriptions: {collecting: *idle}}
  read: {auto_delete_on_idle: 5m, subscriptions: {received-from: *idle, peeked: *idle, ruled: *idle}}

script:
  - {send: unused}
  - {send: scheduled, delay: 7m}
  - {wait: 4m}

  # IDLE-2, IDLE-3, IDLE-4, IDLE-5: all of these are activity, an empty receive and a forward too.
  - {send: sent-to}
  - {receive: received-from, expect: nothing}
  - {peek: peeked}
  - {do: update, entity: updated, max_delivery_count: 3}
  - {send: source}
  - {send: published}
  - {receive: read/received-from}
  - {peek: read/peeked}
  - {do: add_rule, entity: read/ruled, rule: r, sql: 1=1}

  # IDLE-1: at exactly five minutes. IDLE-4: arriving copies keep no subscription alive.
  - {wait: 59999ms}
  - {check: lost == 0}
  - {wait: 1ms}
  - {check: [lost.entity_deleted(unused) == 1, lost.entity_deleted(published/collecting) == 1]}
  - {send: quiet, expect: {error: MessagingEntityNotFound}}

  - {wait: 3m}
  - for: {entity: [sent-to, received-from, peeked, updated, scheduled, forwarded-to, published, read/received-from,
                   read/peeked, read/ruled]}
    peek: $entity

  # FWD-24, IDLE-6: a source is never deleted, though its destination is.
  - {wait: 1d}
  - {peek: forwarded-to, expect: {error: MessagingEntityNotFound}}
  - {send: source}
  - {send: dead-source}
