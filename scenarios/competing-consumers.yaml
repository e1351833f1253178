# The broker hands messages out in order, but nothing makes handlers finish in order.
# sequential-convoy.yaml is the cure.
description: Without sessions, 32 workers finish the steps of one order out of order.
duration: 5m
latency: 2ms

queues:
  transactions: {}
categories:
  order: {active: 50, length: {uniform: [2, 8]}}

producers:
  shop: {to: transactions, categories: order, rate: 20/s, max_in_flight: 1}
consumers:
  order-processors:
    from: transactions
    instances: 4
    max_concurrent_calls: 8
    processing: {exponential: 200ms}

expect:
  - ordering_violations > 50
  - ordering_violations.concurrency == ordering_violations
