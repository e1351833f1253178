description: Premium has no credits, and one messaging unit moves about 4MB a second (THR-7).

namespace: {tier: premium}
duration: 5s
warmup: 1s
queues:
  work: {}

producers:
  shop: {to: work, rate: max, max_in_flight: 8}

consumers:
  workers: {from: work, max_concurrent_calls: 32}

# A message is 1KB.
expect:
  - throughput > 3500/s
  - throughput < 4500/s
  - throttled == 0
