description: Sessions keep the order of arrival at the broker, which need not be the order of creation.

duration: 10s
queues:
  awaited: {requires_session: true}
  racing: {requires_session: true}
  parallel: {requires_session: true}
  prefetched: {requires_session: true}
  behind-topic: {requires_session: true}
topics:
  unordered: {subscriptions: {onward: {forward_to: behind-topic}}}
assumptions: {topic_reordering: 200ms}

categories:
  $queue: {for: {queue: [awaited, racing, parallel, unordered]}, count: 4}

producers:
  to-$queue: {for: {queue: [awaited, parallel, unordered]}, to: $queue, categories: $queue, rate: 50/s}
  to-racing: {to: racing, categories: racing, rate: 50/s, latency: {uniform: [0, 200ms]}}
  to-prefetched: {to: prefetched, session_id: s, count: 3}

consumers:
  $queue: {for: {queue: [awaited, racing, behind-topic]}, from: $queue, processing: {exponential: 50ms}}
  parallel: {from: parallel, processing: {exponential: 50ms}, max_concurrent_calls_per_session: 4}
  prefetched:
    from: prefetched
    prefetch_count: 10
    processing: 1s
    handler: [{when: sim.index = 1 AND sim.attempt = 1, do: abandon}]

expect:
  # SESS-18
  - ordering_violations(awaited) == 0
  - overlaps(awaited) == 0
  # SESS-19
  - ordering_violations.send(racing) > 0
  # FWD-7
  - ordering_violations.forwarding(behind-topic) > 0
  # CLI-12
  - ordering_violations.concurrency(parallel) > 0
  # CLI-10: 2, 3, 1.
  - ordering_violations.redelivery(prefetched) == 1
