# https://github.com/Particular/NServiceBus.AzureServiceBus/issues/201
# On a failure the handler schedules a copy and completes the original. The copy has the original's id, so
# the queue accepts it and throws it away (DUP-4). Nobody sees an error.
description: Where did the delayed retry go?

params: {same_id: true, lost: 1, runs: 1}
variants:
  reported: {}
  fixed: {same_id: false, lost: 0, runs: 2}

queues:
  orders: {requires_duplicate_detection: true}
producers:
  shop: {to: orders, count: 1}
consumers:
  worker:
    from: orders
    processing: 100ms
    handler:
      - {when: sim.attempt = 1, do: retry_later, delay: 10s, keep_message_id: $same_id}

expect:
  - lost.swallowed_retry == $lost
  - duplicates_dropped == $lost
  - handler_runs == $runs
  - dead_lettered == 0
  - active == 0
