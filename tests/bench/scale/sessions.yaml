description: Every session gets a message a second, and its receiver holds its lock to the end.
params: {sessions: 1000, rate: 1000/s, count: 2000000}
variants:
  small: {}
  large: {sessions: 1000000, rate: 1000000/s}
latency: 1ms
queues:
  work: {requires_session: true, max_size: 1000GB}
categories:
  customer: {count: $sessions, pick: round_robin}
producers:
  load: {to: work, categories: customer, rate: $rate, count: $count}
consumers:
  workers:
    from: work
    max_concurrent_sessions: $sessions
    session_idle_timeout: 1d
    max_auto_lock_renewal_duration: 1d
    processing: {exponential: 10ms}
expect:
  - completed == created
  - deliveries == created
  - latency_max < 1s  # no session waited for another to close
