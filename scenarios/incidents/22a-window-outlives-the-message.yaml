# https://github.com/Azure/azure-service-bus/issues/243
# The queue remembers an id for the whole window, whether or not the message is still there (DUP-4).
description: Why does the queue stay empty when a consumed message is sent again?

params: {second_id: invoice-7, gap: 1m, dropped: 1, deliveries: 1}
variants:
  reported: {}
  after-the-window: {gap: 5m, dropped: 0, deliveries: 2}
  fixed: {second_id: invoice-7-again, dropped: 0, deliveries: 2}

queues:
  invoices: {requires_duplicate_detection: true, duplicate_detection_history_time_window: 5m}

script:
  - {send: invoices, message_id: invoice-7}
  - {receive: invoices, as: first}
  - {complete: first}
  - {wait: $gap}
  - {send: invoices, message_id: $second_id}
  - {receive: invoices}
  - {check: [sent == 2, duplicates_dropped == $dropped, deliveries == $deliveries]}
