# https://github.com/Azure/azure-sdk-for-net/issues/30252
# https://github.com/Azure/azure-service-bus/issues/735
# Three deferred messages are long past their time to live. Nothing looks at them until somebody asks for
# their numbers (DEF-10), and the one who asks is told that they do not exist (DEF-11).
description: Why do expired deferred messages stay, and then vanish when fetched?

queues:
  steps:
    requires_session: true
    default_message_time_to_live: 1h
    dead_lettering_on_message_expiration: true
    max_size: 3KB  # so that the three fill it

script:
  - {send: steps, session_id: job, size: 1KB, batch: 3}
  - {accept_session: steps, as: job}
  - {receive: job, as: [a, b, c]}
  - {defer: [a, b, c]}
  - {close: job}
  - {wait: 7d}

  # A purge finds nothing, and they still take up room.
  - {accept_session: steps, expect: {error: ServiceTimeout}}
  - {accept_session: steps, session_id: job, as: job}
  - {receive: job, receive_mode: receive_and_delete, expect: nothing}
  - {check: [deferred == 3, in_dead_letter == 0]}
  - {send: steps, session_id: job, expect: {error: QuotaExceeded}}

  # The way to be rid of them: peek for their numbers, and fetch.
  - {peek: job, count: 10, expect: {count: 3, state: deferred}}
  - {receive_deferred: [a, b, c], from: job, expect: {error: MessageNotFound}}
  - {check: [deferred == 0, in_dead_letter == 3, dead_lettered.TTLExpiredException == 3]}
