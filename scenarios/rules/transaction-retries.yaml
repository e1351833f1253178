description: A transient error is retried on a plain send, but fails a transaction (TX-11).

queues:
  plain: {}
  transacted: {max_delivery_count: 1, lock_duration: 5s}
  out: {}

producers:
  to-$queue: {for: {queue: [plain, transacted]}, to: $queue, count: 1}

consumers:
  plain: {from: plain, processing: 1s, handler: [{send: out}]}
  transacted: {from: transacted, processing: 1s, handler: [{send: {to: out, transaction: true}}]}

# Both handlers send at 1s, while their connections are down. A retry comes after they are up again.
timeline:
  - {at: 900ms, do: disconnect, lasting: 200ms}

expect:
  - active(out) == 1
  - dead_lettered(transacted) == 1
