# The same orders and the same 32 handlers, with and without sessions. Sessions keep each order's steps
# in order, and pay for it in latency.
description: Do the steps of an order stay in order?
params: {sessions: true, late: "== 0"}
variants:
  sessions: {}
  no-sessions: {sessions: false, late: "> 50"}
duration: 5m
latency: 2ms

queues:
  steps: {requires_session: $sessions}
categories:
  order: {active: 50, length: {uniform: [2, 8]}}

producers:
  shop: {to: steps, categories: order, rate: 20/s, max_in_flight: 1}
consumers:
  workers:
    from: steps
    instances: 4
    max_concurrent_calls: 8       # without sessions
    max_concurrent_sessions: 8    # with them
    session_idle_timeout: 500ms
    processing: {exponential: 200ms}

expect:
  - ordering_violations $late
  - completed == created
