description: >-
  Of 1,000 messages a second, each is scheduled for a random time. So about 1,000 or a million are scheduled at once.
params: {least: 0.5s, most: 1.5s, count: 2000000}
variants:
  small: {}
  large: {least: 500s, most: 1500s}
latency: 1ms
queues:
  work: {max_size: 1000GB}
producers:
  load: {to: work, rate: 1000/s, count: $count, delay: {uniform: [$least, $most]}}
consumers:
  workers: {from: work, max_concurrent_calls: 16, processing: {exponential: 10ms}}
expect:
  - completed == created
  - latency_mean > $least
