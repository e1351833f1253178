description: A transient error is retried on a plain send, but fails a transaction (TX-11).

namespace: {tier: standard}
queues:
  flood: {}
  $queue: {for: {queue: [plain, transacted]}, max_delivery_count: 1}
  $queue-out: {for: {queue: [plain, transacted]}}

# The flood spends the credits of the second in which both handlers send.
producers:
  flood: {to: flood, count: 1000, start: 1s}
  to-$queue: {for: {queue: [plain, transacted]}, to: $queue, count: 1}

consumers:
  plain: {from: plain, processing: 1500ms, handler: [{send: plain-out}]}
  transacted: {from: transacted, processing: 1500ms, handler: [{send: {to: transacted-out, transaction: true}}]}

expect:
  - active(plain-out) == 1
  - active(transacted-out) == 0
  - completed(plain) == 1
  - dead_lettered(transacted) == 1
