description: Ten subscriptions share the correlation filters. Each message matches one, drawn from them all.
params: {customers: 1, count: 2000000}
variants:
  small: {}
  large: {customers: 10000}
latency: 1ms
topics:
  events:
    subscriptions:
      region-$i:
        for: {i: 10}
        rules:
          customer-$j: {for: {j: $customers}, correlation: {properties: {region: $i, customer: $j}}}
producers:
  load:
    to: events
    rate: 1000/s
    count: $count
    properties: {region: {uniform: [1, 10]}, customer: {uniform: [1, $customers]}}
consumers:
  workers: {from: events/*, max_concurrent_calls: 4, processing: {exponential: 10ms}}
expect:
  - completed == created
