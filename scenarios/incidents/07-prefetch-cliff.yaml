# https://github.com/Azure/azure-sdk-for-java/issues/24304
# No handler ever fails, yet messages are dead-lettered. A lock starts when the message enters the prefetch
# buffer (CLI-7), so it must last (prefetch + 1) x 7 s. Prefetch 7 needs 56 s of the 60, and 8 needs 63.
# The inputs are assumed. The counts past the cliff come from a separate small model, not from Azure.
description: Why are messages dead-lettered although every handler run succeeds?

params: {prefetch: 8, completed: 10, dead: 90, runs: 912}
variants:
  reported: {}
  prefetch-20: {prefetch: 20, runs: 916}
  prefetch-20-skipping:  # A client that throws away buffered messages whose lock has gone.
    {prefetch: 20, consumers.listener.skip_expired_locks: true, completed: 16, dead: 84, runs: 377}
  prefetch-7: {prefetch: 7, completed: 100, dead: 0, runs: 100}
  fixed: {prefetch: 0, completed: 100, dead: 0, runs: 100}

drain: 2h
queues:
  jobs: {lock_duration: 1m, max_delivery_count: 10}
producers:
  loader: {to: jobs, count: 100}
consumers:
  listener: {from: jobs, processing: 7s, prefetch_count: $prefetch, max_auto_lock_renewal_duration: 0}

expect:
  - completed == $completed
  - dead_lettered.MaxDeliveryCountExceeded == $dead
  - handler_runs == $runs
