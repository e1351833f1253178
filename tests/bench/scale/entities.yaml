description: 1,000 messages a second, shared between queues that each have a producer and a consumer.
params: {queues: 10, rate: 100/s, count: 100000}
variants:
  small: {}
  large: {queues: 10000, rate: 0.1/s, count: 100}
latency: 1ms
queues:
  work-$i: {for: {i: $queues}}
producers:
  load-$i: {for: {i: $queues}, to: work-$i, rate: $rate, count: $count}
consumers:
  workers: {from: work-*, max_concurrent_calls: 4, processing: {exponential: 10ms}}
expect:
  - completed == created
