# 1,005 operations make 100 full bundles and one of five. The processor awaits each send, so jitter
# cannot reorder them.
description: Each ledger message holds ten transactions. One processor unpacks them into a session per order.
latency: {uniform: [1ms, 9ms]}

queues:
  ledger: {}
  transactions: {requires_session: true}
categories:
  order: {count: 20}

producers:
  shop: {to: ledger, categories: order, count: 1005, rate: 50/s, bundle: 10, max_in_flight: 1}
consumers:
  ledger-processor:
    from: ledger
    handler:
      - send: {to: transactions, unbundle: true}
  order-processors:
    from: transactions
    max_concurrent_sessions: 20
    processing: {exponential: 100ms}

expect:
  - completed(ledger) == 101
  - completed(transactions) == 1005
  - ordering_violations == 0
  - overlaps == 0
