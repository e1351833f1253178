# https://github.com/Azure/azure-sdk-for-net/issues/44344
# Ten handlers finish just after other work has begun to use up a Standard namespace's credits. Completing is
# assumed to be free, but is refused like any request while they are spent (THR-5). The SDK's four attempts
# span 11.6 + 13.2 + 16.4 = 41 s (CLI-17, CLI-18), and all fail. The locks run out, and the work is done again.
description: Why is a message that was sent once processed twice?

params: {repeats: 10, refused: 40}
variants:
  reported: {}
  fixed: {namespace.tier: premium, repeats: 0, refused: 0}

namespace: {tier: standard}
queues:
  payments: {}
  neighbour: {}
producers:
  shop: {to: payments, count: 10}
consumers:
  cashier: {from: payments, instances: 10, processing: 5500ms, max_auto_lock_renewal_duration: 0}
timeline:
  - {at: 5s, every: 1s, until: 50s, do: manage, entity: neighbour, count: 100}

expect:
  - completed == 10
  - reprocessed == $repeats
  - throttled(payments) >= $refused
