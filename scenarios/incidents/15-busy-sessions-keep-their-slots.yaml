# https://github.com/Azure/azure-sdk-for-net/issues/16773
# https://github.com/Azure/azure-sdk-for-net/issues/28322
# Two chatty sessions take both slots, and never stay quiet for the idle timeout (CLI-13). Twenty small orders
# that arrive from 10 s on wait until the chatter ends at 4 minutes, however long that is made.
description: Why do some sessions wait while the processor has time to spare?

variants:
  reported: {}
  fixed:  # At worst, a message waits for one other.
    consumers.processor.release_session_after: 1
    expect: [completed == 500, deliveries == 500, latency_max <= 200ms]
  release-with-prefetch:  # What was fetched beyond the first message is thrown away, and fetched again.
    consumers.processor: {release_session_after: 1, prefetch_count: 10, start: 5s}
    expect: [completed == 500, handler_runs == 500, deliveries > 500, ordering_violations == 0]

duration: 4m
queues:
  orders: {requires_session: true}
categories:
  wholesale: {count: 2, pick: round_robin}
  retail: {active: 1, length: 1}
producers:
  wholesalers: {to: orders, categories: wholesale, rate: 2/s, arrivals: even, max_in_flight: 1}
  shoppers: {to: orders, categories: retail, start: 10s, count: 20, rate: 1/s, arrivals: even}
consumers:
  processor: {from: orders, max_concurrent_sessions: 2, session_idle_timeout: 5s, processing: 100ms}

expect:
  - completed == 500
  - latency_p99 > 230s  # 20 of 500 messages wait, so the 99th percentile is one of them
  - latency_p50 < 1s
