# https://github.com/MicrosoftDocs/azure-docs/issues/38801
# https://github.com/MicrosoftDocs/azure-docs/issues/74821
# Microsoft has said that a message expires only once somebody receives; a user saw it happen on time with
# nobody there (TTL-5). Both are here. A design should not depend on either.
description: When is a message dead-lettered if nobody is receiving?

params: {on_time: 0}
variants:
  lazy: {}
  eager: {assumptions.expiry: eager, on_time: 1}

queues:
  offers: {default_message_time_to_live: 2m, dead_lettering_on_message_expiration: true}

script:
  - {send: offers}
  - {wait: 119s}
  - {check: in_dead_letter == 0}
  - {wait: 1s}
  - {check: in_dead_letter == $on_time}
  - {wait: 1d}
  - {check: in_dead_letter == $on_time}
  - {receive: offers, expect: nothing}
  - {check: dead_lettered.TTLExpiredException == 1}
