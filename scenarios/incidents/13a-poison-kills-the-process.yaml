# https://github.com/Azure/azure-service-bus/issues/410
# One session message makes the pod run out of memory, 5 s into the handler. The broker sees the link drop
# and frees the session without counting a delivery (SESS-15). The pod is back 25 s later, and dies again.
description: Why is a message that crashes its consumer never dead-lettered?

variants:
  reported: {}
  hang:  # If the broker notices nothing, the lock runs out, and that counts: 10 x 60 s to the dead letter.
    consumers.pod.handler.0.link: silent
    expect: [dead_lettered.MaxDeliveryCountExceeded == 1, handler_runs == 12, completed == 2]
  fixed:  # The handler looks at the message before it loads it.
    consumers.pod.handler: [{when: sim.index = 1, do: dead_letter, reason: TooLarge}]
    expect: [dead_lettered.TooLarge == 1, handler_runs == 3, completed == 2]

drain: 59m50s
queues:
  images: {requires_session: true}
producers:
  uploader: {to: images, count: 3, session_id: album, max_in_flight: 1}
consumers:
  pod:
    from: images
    processing: 5s
    handler:
      - {when: sim.index = 1, do: crash, link: dropped, lasting: 25s}

expect:
  - handler_runs == 120  # one every 30 s
  - completed == 0
  - dead_lettered == 0
  - unfinished == 1
