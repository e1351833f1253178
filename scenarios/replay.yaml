# A made-up trace of six checkouts. Each column is a message property, so a row sets its own processing
# time. With two calls, the second checkouts of ada and cy overtake their slow first ones.
description: What would two concurrent calls have done to this morning's traffic?

queues:
  checkouts: {}

producers:
  morning:
    to: checkouts
    trace: {file: traces/checkouts.csv, time: time, category: customer}
consumers:
  till:
    from: checkouts
    max_concurrent_calls: 2
    processing: {expression: seconds}

expect:
  - completed == 6
  - ordering_violations.concurrency == 2
  - latency_max == 75s
