description: What a crash or a dropped connection does to the messages that a consumer holds.

# With one delivery allowed, a delivery that counts as failed shows as a dead letter.
params:
  once: &once {lock_duration: 30s, max_delivery_count: 1}

queues:
  locked: {lock_duration: 30s}
  counted: *once
  detached: *once
  deleted: {}
  dropped: {<<: *once, requires_session: true}
  silent: {<<: *once, requires_session: true}

producers:
  to-$queue: {for: {queue: [locked, counted, detached]}, to: $queue, count: 1}
  to-deleted: {to: deleted, count: 5}
  session-to-$queue: {for: {queue: [dropped, silent]}, to: $queue, count: 1, session_id: s}

consumers:
  $queue: {for: {queue: [locked, counted, detached, dropped, silent]}, from: $queue, processing: 10s}
  deleted: {from: deleted, processing: 10s, receive_mode: receive_and_delete, prefetch_count: 10}

timeline:
  - {for: {name: [locked, counted, deleted, dropped]}, at: 5s, do: crash, consumer: $name, lasting: 1s}
  - {at: 5s, do: crash, consumer: silent, link: silent, lasting: 1s}
  - {at: 5s, do: disconnect, consumer: detached}

expect:
  # LOCK-11: the lock stays until 30s, so the second run ends at 40s; and the first counts.
  - latency_max(locked) == 40s
  - dead_lettered(counted) == 1
  # LOCK-12: at 10s the lock has not run out, but its link has gone.
  - lock_lost(detached) == 1
  - completed(detached) == 0
  # LOCK-4, CLI-9: the message in hand and the whole buffer.
  - lost.receive_and_delete(deleted) == 5
  # SESS-15: a dropped link frees the session at once and counts nothing; a silent crash counts.
  - completed(dropped) == 1
  - latency_max(dropped) == 16s
  - dead_lettered(silent) == 1
