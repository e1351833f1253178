# https://github.com/Azure/azure-functions-host/issues/2679
# A function defers a message and does not keep its number. No handler sees it again, but it stays at the head
# of the queue and grows older (DEF-10). A scaler that goes by length and age takes that for a backlog.
description: Why does a queue with no work look ever further behind?

variants:
  reported: {}
  fixed:
    consumers.function.recover_deferred_every: 10m
    expect: [deferred == 0, completed == 5, handler_runs == 6]

duration: 3d
queues:
  jobs: {}
producers:
  app: {to: jobs, count: 5}
consumers:
  function:
    from: jobs
    processing: 1s
    handler:
      - {when: sim.number = 1 AND sim.attempt = 1, do: defer}

expect:
  - deferred == 1
  - active == 0
  - completed == 4
  - handler_runs == 5  # none in the three days after the first five seconds
