# https://www.codeygrove.com/blogs/technology/beyond-fifo-what-i-learned-about-azure-service-bus-message-sessions
# Updates of ten customers share a plain queue, and its consumer scales out at the peak. Two database calls
# hang for five minutes. Other instances write those customers' newer updates meanwhile, and then the two
# old ones land on top.
description: Why does stale data win once the consumers scale out?

params: {sessions: false, stale: 2}
variants:
  reported: {}
  fixed: {sessions: true, stale: 0}

queues:
  updates: {requires_session: $sessions}
categories:
  customer: {count: 10, pick: round_robin}
producers:
  crm: {to: updates, categories: customer, count: 100, rate: 1/s, arrivals: even, max_in_flight: 1}
consumers:
  writers:
    from: updates
    processing: 200ms
    max_concurrent_sessions: 10
    max_auto_lock_renewal_duration: 1h  # order lasts only while the locks do
    handler:
      - {when: "sim.number IN (35, 62)", processing: 5m}
timeline:
  - {at: 30s, do: scale, consumer: writers, instances: 4}

expect:
  - completed == 100
  - deliveries == 100
  - ordering_violations == $stale
  - ordering_violations.concurrency == $stale
