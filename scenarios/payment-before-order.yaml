# The order is created first, but its producer is 3 s from the broker. The handler defers a payment
# and fetches it when the order has been processed.
description: Each payment arrives 2 s before its order. Deferring it restores the order; without the handler, all 1,000 orders are late.

queues:
  fulfilment: {}
categories:
  purchase: {count: 1000, pick: round_robin}

producers:
  storefront:
    to: fulfilment
    categories: purchase
    count: 1000
    rate: 10/s
    arrivals: even
    latency: 3s
    properties: {kind: order}
  payments:
    to: fulfilment
    categories: purchase
    count: 1000
    rate: 10/s
    arrivals: even
    start: 1s
    properties: {kind: payment}
consumers:
  warehouse:
    from: fulfilment
    processing: 10ms
    handler:
      - {when: "kind = 'payment'", wait_for: "kind = 'order'"}

expect:
  - ordering_violations == 0
  - deferrals == 1000
  - completed == 2000
  - deferred == 0
