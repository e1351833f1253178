# https://blog.advdat.com/2022/03/sb-app-throws-quotaexceededexception.html
# Each workflow leaves its session state behind. State outlives the messages (SESS-16) and counts towards the
# quota (QUOTA-3): at 64 KB each, 16,384 sessions fill 1 GB, and the other 616 of 17,000 cannot start.
description: Why is a queue with no messages over its quota?

variants:
  reported: {}
  fixed:  # The last step of a workflow clears its state.
    consumers.engine.handler: [{session_state: 0}]
    expect: [completed == 17000, send_failed == 0]

queues:
  workflows: {requires_session: true, max_size: 1GB}
categories:
  flow: {active: 1, length: 1}
producers:
  starter: {to: workflows, categories: flow, count: 17000, rate: 1/s, arrivals: even, max_in_flight: 1}
consumers:
  engine:
    from: workflows
    release_session_after: 1
    processing: 100ms
    handler: [{session_state: 64KB}]

expect:
  - completed == 16384
  - send_failed.QuotaExceeded == 616
  - active == 0
