# https://github.com/Azure/azure-service-bus/issues/728
# Every message has the same session id, and a session has one owner (SESS-4). Ten replicas do what one
# does: 1 / 100 ms = 10 a second, of the 20 that arrive.
description: Why does scaling out add no throughput?

params: {keys: 1, throughput: 10}
variants:
  reported: {}
  thirty-replicas: {consumers.replicas.instances: 30}
  fixed: {keys: 40, throughput: 20}

warmup: 10s
duration: 130s
queues:
  events: {requires_session: true}
categories:
  tenant: {count: $keys, pick: round_robin}
producers:
  gateway: {to: events, categories: tenant, rate: 20/s, arrivals: even, max_in_flight: 1}
consumers:
  replicas: {from: events, instances: 10, processing: 100ms}

expect:
  - throughput == $throughput
  - completed == created
