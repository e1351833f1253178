# https://github.com/Azure/azure-functions-servicebus-extension/issues/233
# A batch of 1,000 takes 6 minutes, the longest lock is 5, and nothing renews a batch (CLI-21). The reporter
# renewed by hand and saw a few renewals fail; that part has no known cause, and is not modelled.
description: What happens to a batch that takes longer than the longest lock?

variants:
  reported: {}
  fixed:  # Half the batch, in half the time.
    consumers.function: {batch: 500, processing: 3m}
    expect: [completed == 1000, handler_runs == 1000]

drain: 2h
queues:
  rows: {lock_duration: 5m}
producers:
  importer: {to: rows, count: 1000}
consumers:
  function: {from: rows, start: 1s, batch: 1000, processing: 6m}

expect:
  - handler_runs == 10000  # ten deliveries each
  - completed == 0
  - dead_lettered.MaxDeliveryCountExceeded == 1000
