# https://github.com/Azure/azure-sdk-for-java/issues/20380
# The lock lasts 10 s, five messages are prefetched, and the first two take 11 s on their first attempt. All
# six locks run out during the first. Message 1 is fetched again at 11 s, and that lock runs out during the
# second. So 6 + 1 successful runs cannot complete, and all are repeated, with no handler failure at all.
description: Why do fast messages lose their locks behind slow ones?

params: {slow: sim.number <= 2 AND sim.attempt = 1, wasted: 7, runs: 13}
variants:
  reported: {}
  one-slow: {slow: sim.number = 1 AND sim.attempt = 1, wasted: 6, runs: 12}
  always-slow:  # The two never fit their lock, and account for 2 x 10 lost locks. The rest are bystanders'.
    slow: sim.number <= 2
    expect: [dead_lettered.MaxDeliveryCountExceeded >= 2, lock_lost >= 24]
  fixed: {queues.jobs.lock_duration: 1m, wasted: 0, runs: 6}  # all six take 2 x 11 + 4 = 26 s

queues:
  jobs: {lock_duration: 10s}
producers:
  loader: {to: jobs, count: 6}
consumers:
  worker:
    from: jobs
    prefetch_count: 5
    max_auto_lock_renewal_duration: 0
    processing: 1s
    handler:
      - {when: $slow, processing: 11s}

expect:
  - completed == 6
  - lock_lost == $wasted
  - reprocessed == $wasted
  - handler_runs == $runs
