# https://github.com/Azure/azure-service-bus/issues/712
# A processor is stopped and started again, and keeps its five prefetched messages meanwhile. Each pause
# outlasts their locks, so three pauses cost 3 x 5 deliveries.
description: Why does pausing a processor lose locks?

params: {prefetch: 5, wasted: 15, deliveries: 115}
variants:
  reported: {}
  last-delivery:  # Messages with no delivery to spare are dead-lettered instead.
    queues.jobs.max_delivery_count: 1
    expect: [dead_lettered.MaxDeliveryCountExceeded == 15, completed == 85]
  fixed: {prefetch: 0, wasted: 0, deliveries: 100}

queues:
  jobs: {lock_duration: 1m}
producers:
  loader: {to: jobs, count: 100}
consumers:
  worker: {from: jobs, prefetch_count: $prefetch, processing: 1s}
timeline:
  - {at: 10500ms, every: 110s, until: 5m, do: pause, consumer: worker, lasting: 90s}

expect:
  - completed == 100
  - lock_lost == $wasted
  - deliveries == $deliveries
