description: Of 1,000 messages a second, each stays deferred for `wait`. So 1,000 or a million are deferred at once.
params: {wait: 1s, count: 2000000}
variants:
  small: {}
  large: {wait: 1000s}
latency: 1ms
queues:
  work: {max_size: 1000GB}
categories:
  customer: {count: 1000}
producers:
  load: {to: work, categories: customer, rate: 1000/s, count: $count}
consumers:
  workers:
    from: work
    max_concurrent_calls: 40
    processing: {exponential: 10ms}
    handler: [{wait_for: subject = 'never sent', timeout: $wait}]
expect:
  - completed == created
  - deferrals == created
  - latency_mean > $wait
