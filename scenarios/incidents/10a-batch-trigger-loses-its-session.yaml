# https://github.com/Azure/azure-functions-dotnet-worker/issues/2953
# A function needs 65 s, and the session's lock lasts 60 s. That works one message at a time, because the
# host renews the lock. For a batch trigger it does not (CLI-21), so all ten deliveries end 5 s too late.
description: Why does a function fail as soon as it takes batches?

variants:
  reported: {}
  fixed:
    consumers.function.batch: 1
    expect: [completed == 1, handler_runs == 1, latency_max == 65s]

queues:
  reports: {requires_session: true, lock_duration: 1m}
producers:
  scheduler: {to: reports, count: 1, session_id: monthly}
consumers:
  function: {from: reports, batch: 10, processing: 65s}

expect:
  - handler_runs == 10
  - lock_lost == 10
  - completed == 0
  - dead_lettered.MaxDeliveryCountExceeded == 1
