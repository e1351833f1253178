description: How the SDK's processor receives, renews and settles.

params:
  once: &once {max_delivery_count: 1}

queues:
  serial: {}
  throwing: {max_delivery_count: 3}
  renewed: *once
  capped: *once
  overlapping: {lock_duration: 10s, max_delivery_count: 2}
  buffered: {lock_duration: 10s, max_delivery_count: 1}
  gathered: {}
  batched: *once

producers:
  to-$queue: {for: {queue: [throwing, renewed, capped, batched]}, to: $queue, count: 1}
  to-overlapping: {to: overlapping, count: 1, session_id: s}
  to-$many: {for: {many: [serial, buffered]}, to: $many, count: 3}
  to-gathered: {to: gathered, count: 1}

consumers:
  serial: {from: serial, processing: 1s}
  throwing: {from: throwing, handler: [{do: abandon}]}
  renewed: {from: renewed, processing: 309s}
  capped: {from: capped, processing: 311s}
  overlapping: {from: overlapping, processing: 15s, max_concurrent_calls: 2, max_auto_lock_renewal_duration: 0}
  buffered: {from: buffered, processing: 6s, prefetch_count: 5}
  gathered: {from: gathered, batch: 10}
  batched: {from: batched, batch: 10, processing: 61s}

expect:
  # CLI-1, CLI-2: one at a time, each completed when its handler returns.
  - completed(serial) == 3
  - latency_max(serial) == 3s
  # CLI-3
  - handler_runs(throwing) == 3
  # CLI-4, CLI-5: renewals at 50s, 100s and so on to 250s. None starts at 300s, so the lock ends at 310s.
  - completed(renewed) == 1
  - lock_lost(capped) == 1
  # CLI-6
  - overlaps(overlapping) == 1
  # CLI-7, CLI-8: all three locks start at 0. The third message is handled from 12s, when its lock has gone.
  - handler_runs(buffered) == 3
  - lock_lost(buffered) == 1
  # CLI-11
  - latency_max(gathered) == 20ms
  # CLI-21: a batch is not renewed.
  - lock_lost(batched) == 1
