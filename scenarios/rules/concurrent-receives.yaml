description: A queue serves 5,000 waiting receives, and answers further ones with ServiceBusy (THR-8).

params: {calls: 5000, refusals: == 0}
variants:
  within: {}
  beyond: {calls: 5001, refusals: "> 0"}

namespace: {tier: premium}
duration: 1s
queues:
  work: {}

consumers:
  workers: {from: work, instances: $calls}

expect:
  - throttled $refusals
