description: Standard has 1,000 credits a second (THR-1), and refuses what comes after them (THR-6).

# Each variant leaves one credit in the second from 1s. Two clients then send a message each, and only the
# first is accepted.
params: {to: work, messages: 999, at: 1s, calls: 1, calls_at: 5s}
variants:
  sends: {}
  # THR-2, THR-3: a send to the topic costs 1, and 1 for each of its two rules.
  rules: {to: news, messages: 333}
  # THR-2: a management call costs 10.
  management: {messages: 499, calls: 50, calls_at: 1s}
  # THR-5: a batch is admitted in full, and the next second pays its debt.
  debt: {messages: 1999, at: 0s}
  # THR-4: a forward costs 1, so with the extra send these cost 1,999 over two seconds.
  forwards: {to: source, messages: 999, at: 0s, producers.extra: {to: work, count: 1}}

namespace: {tier: standard}
queues:
  work: {}
  source: {forward_to: work}
  probe: {}
topics:
  news: {subscriptions: {a: {}, b: {rules: {none: 1=0}}}}

producers:
  load: {to: $to, count: $messages, batch: $messages, size: 100B, start: $at}
  first: {to: probe, count: 1, start: 1800ms, retry: {max_retries: 0}}
  second: {to: probe, count: 1, start: 1900ms, retry: {max_retries: 0}}

timeline:
  - {at: $calls_at, do: manage, entity: work, count: $calls}

expect:
  - active(probe) == 1
  - send_failed.ServiceBusy == 1
  # BILL-5: the refusal is free.
  - billed_operations(probe) == 1
