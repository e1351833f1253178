# https://github.com/Azure/azure-sdk-for-net/issues/30252
# The same trap as 24a, in a running system. The team counts on the time to live to clear deferred messages
# away, but only a fetch does that (DEF-10, DEF-11).
description: Why are deferred messages still there a day after they expired?

variants:
  reported: {}
  fixed:
    consumers.engine.recover_deferred_every: 2h
    expect: [deferred == 0, dead_lettered.TTLExpiredException == 3]

duration: 1d
queues:
  steps: {requires_session: true, default_message_time_to_live: 1h, dead_lettering_on_message_expiration: true}
producers:
  planner: {to: steps, count: 4, session_id: job}
consumers:
  engine:
    from: steps
    max_concurrent_sessions: 1
    handler:
      - {when: sim.index > 1, do: defer}

expect: [deferred == 3, dead_lettered == 0]
