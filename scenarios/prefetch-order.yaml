# An abandoned message goes back to the front of its session, but behind what the client has
# buffered already (CLI-10).
description: Prefetch breaks a session's order after an abandon. Handlers see 1213111; with prefetch 0, 1111123.

queues:
  work: {requires_session: true}
categories:
  job: {count: 1}

producers:
  sender: {to: work, categories: job, count: 3}
consumers:
  worker:
    from: work
    start: 1s
    prefetch_count: 1
    processing: 1s
    handler:
      - {when: "sim.index = 1 AND sys.DeliveryCount <= 4", do: abandon}

expect:
  - handler_runs == 7
  - ordering_violations.redelivery == 1
