# https://github.com/Azure/azure-sdk-for-net/issues/33104
# Four nodes hold 100 sessions each, and another queue's traffic spends the namespace's credits from 45 s to
# 55 s. The renewals at 50 s are refused, and the SDK tries again 11.6 s later (CLI-18): after the locks' end.
# The reporter saw locks go before their end. No source explains that, and here they go on time.
description: Why does SessionLockLost come together with throttling?

params: {lock: 1m, lost: 400}
variants:
  reported: {}
  fixed: {lock: 5m, lost: 0}  # the handlers need no renewal

namespace: {tier: standard}
queues:
  workflows: {requires_session: true, lock_duration: $lock}
  neighbour: {}
categories:
  workflow: {count: 400, pick: round_robin}
producers:
  starter: {to: workflows, categories: workflow, count: 400}
consumers:
  nodes: {from: workflows, instances: 4, max_concurrent_sessions: 100, processing: 90s}
timeline:
  - {at: 45s, every: 1s, until: 55s, do: manage, entity: neighbour, count: 100}

expect:
  - completed == 400
  - lock_lost == $lost
  - reprocessed == $lost
