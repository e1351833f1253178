# https://github.com/Azure/azure-functions-host/issues/7001
# Thirty jobs take 5 minutes each. The first instance prefetches them all, though it can run only two, and the
# app never scales out: 30 / 2 x 5 = 75 minutes, mostly spent locked in a buffer. Twenty workers that share
# the jobs need two rounds. No scaler is modelled, so the number of instances is given.
description: Why do only two jobs run at a time?

variants:
  reported: {}
  ten-instances:  # More instances do not cure it: the first still takes all thirty, and their locks run out.
    consumers.function.instances: 10
    expect: [latency_max > 10m, lock_lost >= 28]
  fixed:
    consumers.function: {instances: 10, prefetch_count: 0}
    expect: [completed == 30, handler_runs == 30, latency_max == 10m]

drain: 1d
queues:
  jobs: {lock_duration: 5m}
producers:
  loader: {to: jobs, count: 30}
consumers:
  function: {from: jobs, instances: 1, max_concurrent_calls: 2, prefetch_count: 100, processing: 5m}

expect:
  - latency_max == 75m
  - lock_lost >= 28  # all but the first two
