# https://github.com/Azure/azure-service-bus/issues/33
# https://github.com/Azure/azure-service-bus/issues/249
# https://github.com/Particular/NServiceBus.AzureServiceBus/issues/810
# A message may be forwarded four times (FWD-9). The queue that would make the fifth hop keeps it in its
# ordinary dead-letter queue (FWD-10), and does not even pass it on to the central error queue (FWD-23).
description: Where do messages go in a chain of forwards that is too long?

params: {entrance: a}
variants:
  reported: {}
  fixed:
    entrance: b
    expect: [completed == 20, dead_lettered == 0]
  limit-of-three:  # Until March 2019 some namespaces stopped a hop early.
    entrance: b
    assumptions.max_hops: 3

queues:
  a: {forward_to: b, forward_dead_lettered_messages_to: errors}
  b: {forward_to: c, forward_dead_lettered_messages_to: errors}
  c: {forward_to: d, forward_dead_lettered_messages_to: errors}
  d: {forward_to: e, forward_dead_lettered_messages_to: errors}
  e: {forward_to: destination, forward_dead_lettered_messages_to: errors}
  destination: {}
  errors: {}
producers:
  sender: {to: $entrance, count: 20}
consumers:
  receiver: {from: destination, processing: 10ms}

expect:
  - completed == 0
  - dead_lettered.MaxTransferHopCountExceeded(e) == 20
  - in_dead_letter(e) == 20
  - in_transfer_dead_letter == 0
  - enqueued(errors) == 0
