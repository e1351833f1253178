description: How the SDK's session processor holds sessions and lets them go.

queues:
  sparse: {requires_session: true}
  busy: {requires_session: true}

categories:
  order: {count: 9, pick: round_robin}

producers:
  to-sparse: {to: sparse, categories: order, count: 9}
  to-busy: {to: busy, session_id: s, count: 50}

consumers:
  sparse: {from: sparse}
  busy: {from: busy, processing: 7s}

expect:
  # CLI-12, CLI-13: eight sessions are held, so the ninth waits until one has been idle for a minute.
  - latency_max(sparse) == 60s
  # CLI-14: renewal stops 5m after the accept, so the lock ends at 310s, during the 45th message.
  - lock_lost(busy) == 1
  # CLI-15: the processor accepts the session again.
  - completed(busy) == 50
