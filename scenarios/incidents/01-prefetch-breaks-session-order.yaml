# https://github.com/Azure/azure-sdk-for-java/issues/36478
# A session holds 1, 2 and 3, and the handler turns 1 down four times. Each abandon puts 1 back at the
# broker, but the client has already fetched what follows it (CLI-10). The reporter's handler saw
#   prefetch 0: 1 1 1 1 1 2 3      prefetch 1: 1 2 1 3 1 1 1      prefetch 2: 1 2 3 1 1 1 1
description: Why does a session lose its order after an abandon?

params: {prefetch: 1, late: 1}
variants:
  reported: {}
  prefetch-2: {prefetch: 2}
  fixed: {prefetch: 0, late: 0}

queues:
  steps: {requires_session: true}
categories:
  job: {count: 1}
producers:
  planner: {to: steps, categories: job, count: 3, max_in_flight: 1}
consumers:
  runner:
    from: steps
    start: 1s
    prefetch_count: $prefetch
    processing: 500ms
    handler:
      - {when: sim.index = 1 AND sim.attempt < 5, do: abandon}

expect:
  - handler_runs == 7
  - completed == 3
  - dead_lettered == 0
  - ordering_violations == $late
  - ordering_violations.redelivery == $late
