# https://github.com/Azure/azure-sdk-for-js/issues/24542
# https://github.com/Azure/azure-sdk-for-net/issues/6450
# Every second message fails, and the handler never settles it. The JavaScript client keeps track of at most
# 2,047 unsettled messages. It has that many after 4,094, and then receives nothing more, with no error.
description: Why does a receiver stop, with a backlog and no error?

variants:
  reported: {}
  fixed:
    consumers.reader.handler.0.do: dead_letter
    expect: [completed == 3000, dead_lettered == 3000, active == 0]

duration: 10m
warmup: 5m
queues:
  events: {}
producers:
  devices: {to: events, count: 6000}
consumers:
  reader:
    from: events
    processing: 10ms
    max_unsettled: 2047
    handler:
      - {when: sim.number % 2 = 0, do: ignore}

expect:
  - handler_runs == 4094
  - completed == 2047
  - active == 3953
  - throughput == 0
