# https://github.com/Azure/azure-service-bus/issues/243
# The same trap as 22a, in a running system: the handler puts the message back by sending it again. The send
# succeeds and the original is completed, but the queue still remembers the id (DUP-4).
description: Where does a message go that its handler sends to the queue again?

variants:
  reported: {}
  fixed:
    consumers.clerk.handler.0.send.message_id: invoice-7-again
    expect: [sent == 2, deliveries == 2, duplicates_dropped == 0, lost == 0]

queues:
  invoices: {requires_duplicate_detection: true, duplicate_detection_history_time_window: 5m}
producers:
  shop: {to: invoices, count: 1, message_id: invoice-7}
consumers:
  clerk:
    from: invoices
    processing: 1s
    handler:
      - {when: sim.attempt = 1, send: {to: invoices}}

expect: [sent == 2, deliveries == 1, duplicates_dropped == 1, lost.swallowed_retry == 1]
