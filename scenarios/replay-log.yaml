# A made-up log, out of time order, in which each line names its queue, its session and its processing time.
# The refund of A-17 arrives at 0.5s and waits for the payment, which ends at 1.2s. It is done at 1.4s.
description: How do the log's first two seconds behave, if they go on for a minute?

queues:
  payments: {requires_session: true}
  emails: {}

producers:
  shop:
    to: emails  # for the line that names no queue
    trace:
      file: traces/shop-log.jsonl
      time: at
      unit: ms
      to: queue
      session_id: order_id
      until: 2s
      loop: 30
consumers:
  bank: {from: payments, processing: {expression: took_ms / 1000.0}}
  mailer: {from: emails, processing: {expression: took_ms / 1000.0}}

expect:
  - completed(payments) == 90
  - completed(emails) == 60
  - latency_max == 1.2s
