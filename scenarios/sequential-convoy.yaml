# Microsoft's Sequential Convoy pattern. Each order is a session, and a slot gives its session up
# after 500 ms without a message.
description: One processor walks the ledger into a session per order; 32 workers keep each order in order.
duration: 5m
latency: {lognormal: {median: 2ms, p99: 20ms}}

queues:
  ledger: {}
  transactions: {requires_session: true}
categories:
  order: {active: 50, length: {uniform: [2, 8]}}

producers:
  shop: {to: ledger, categories: order, rate: 20/s, max_in_flight: 1}
consumers:
  ledger-processor:
    from: ledger
    processing: 5ms
    handler:
      - send: transactions
  order-processors:
    from: transactions
    instances: 4
    max_concurrent_sessions: 8
    session_idle_timeout: 500ms
    processing: {exponential: 200ms}

expect:
  - ordering_violations == 0
  - dead_lettered == 0
  - completed(transactions) == created
