# https://www.codeygrove.com/?p=701
# Each session has one message, worth 100 ms. A slot then waits a minute for a second one before it moves on
# (CLI-13). So 40 slots serve 40 / 60.1 = 0.666 sessions a second, and 2 arrive.
description: Why do 40 session slots handle only 40 messages a minute?

variants:
  reported: {}
  fixed:
    consumers.processor.session_idle_timeout: 1s
    expect: [completed == created, latency_max == 100ms]
  new-ceiling:  # 40 / 1.1 = 36.4 a second
    consumers.processor.session_idle_timeout: 1s
    producers.shop.rate: 50/s
    duration: 115s
    expect: [throughput > 36.3, throughput < 36.4]

warmup: 1m
duration: 661s  # ten rounds after the warmup
queues:
  orders: {requires_session: true}
categories:
  order: {active: 1, length: 1}
producers:
  shop: {to: orders, categories: order, rate: 2/s, arrivals: even, max_in_flight: 1}
consumers:
  processor: {from: orders, max_concurrent_sessions: 40, processing: 100ms}

expect:
  - throughput > 0.66
  - throughput < 0.67
