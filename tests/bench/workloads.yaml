# The benchmark's workloads beyond scenarios/work-queue.yaml, whose load the first eight share.
params: {messages: 2000000}
latency: 1ms
queues: {work: {max_size: 1000GB}}
categories: {customer: {count: 1000}}
producers:
  load: {to: work, categories: customer, rate: 1000/s, count: $messages}
consumers:
  workers: {from: work, max_concurrent_calls: 16, processing: {exponential: 10ms}}

variants:
  sessions:
    queues.work.requires_session: true
    consumers.workers.max_concurrent_sessions: 1000
  filter:
    topics.events: {subscriptions: {large: {rules: {over: amount > 0}}}}
    producers.load: {to: events, properties: {amount: {uniform: [1, 100]}}}
    consumers.workers.from: events/large
  jitter:
    latency: {exponential: 1ms}
    consumers.workers.max_concurrent_calls: 20
  failures:
    consumers.workers.handler: [{chance: 0.05, do: abandon}]
  prefetch:
    consumers.workers.prefetch_count: 16
  skewed-categories:
    categories.customer.pick: zipf
  short-lived:
    categories.customer: {count: null, active: 1000, length: {uniform: [2, 8]}}
  timed-out-waits:
    consumers.workers: {max_concurrent_calls: 40, handler: [{wait_for: sim.index = 0, timeout: 1s}]}
  fan-out:
    topics.events: {max_size: 1000GB, subscriptions: {s-$i: {for: {i: 2000}}}}
    producers.load: {to: events, categories: null, count: 10000}
    consumers: {}
  sql-filters:
    topics.events: {subscriptions: {s-$i: {for: {i: 2000}, rules: {r: "kind = 'order' AND amount = $i"}}}}
    producers.load: {to: events, count: 20000, properties: {kind: order, amount: {uniform: [1, 2000]}}}
    consumers: {}
  sixty-days:
    producers.load: {rate: 1/s, count: 5184000}
  platform:
    platform: {links: {wan: {bandwidth: 1Gbps, latency: 1ms}}, hosts: {plant: {link: wan}}}
    producers.load.host: plant
    consumers.workers: {host: plant, max_concurrent_calls: 32}
  overloaded-link:
    drain: never
    platform: {links: {wan: {bandwidth: 4Mbps, latency: 1ms}}, hosts: {plant: {link: wan}}}
    producers.load: {host: plant, retry: {try_timeout: 1d}}
