# https://github.com/Azure/azure-sdk-for-net/issues/26618
# Of ten messages in a session, the handler leaves the sixth unsettled on its first delivery, and counts on
# a second. But the idle session is closed, not lost, and a close raises no delivery count (SESS-14). So
# every delivery is the first.
description: Why does one session message come back every minute, for ever?

variants:
  reported: {}
  fixed:  # An abandon counts, and the message is the next one served (SESS-10).
    consumers.reader.handler.0.do: abandon
    expect: [completed == 10, handler_runs == 11, ordering_violations == 0]

duration: 1h
drain: 1s
queues:
  steps: {requires_session: true}
categories:
  job: {count: 1}
producers:
  planner: {to: steps, categories: job, count: 10, max_in_flight: 1}
consumers:
  reader:
    from: steps
    processing: 100ms
    handler:
      - {when: sim.index = 6 AND sys.DeliveryCount = 1, do: ignore}

expect:
  - completed == 9
  - dead_lettered == 0
  - handler_runs == 69  # ten, then one at 61 s and every 60.1 s after: 59 more in the hour
  - unfinished == 1
