description: After ServiceBusy the SDK waits for its retry delay, and then for ten seconds more (CLI-18).

namespace: {tier: standard}
queues:
  flood: {}
  work: {}

producers:
  flood: {to: flood, count: 1000, start: 1s}
  shop: {to: work, count: 1, start: 1500ms}

consumers:
  workers: {from: work}

expect:
  - throttled == 1
  - latency_max(work) >= 11.6s
  - latency_max(work) < 11.664s
