description: Standard has 1,000 credits a second (THR-1), and refuses what comes after them (THR-6).

namespace: {tier: standard}
duration: 10s
queues:
  $queue: {for: {queue: [plain, managed, indebted, paying, target, free]}}
  source: {forward_to: target}
topics:
  news: {subscriptions: {a: {}, b: {rules: {one: 1=1, two: 1=0}}}}

params:
  once: &once {retry: {max_retries: 0}}

# Each case has a second to itself.
producers:
  plain: {<<: *once, to: plain, count: 1200}
  news: {<<: *once, to: news, count: 300, start: 1s}
  managed: {<<: *once, to: managed, count: 1000, start: 2500ms}
  indebted: {<<: *once, to: indebted, count: 1200, batch: 600, size: 100B, start: 3s}
  paying: {<<: *once, to: paying, count: 1000, start: 4s}
  source: {<<: *once, to: source, count: 1000, batch: 1000, size: 100B, start: 5s}
  after-forwards: {<<: *once, to: free, count: 1, start: 6500ms}

timeline:
  - {at: 2s, do: manage, count: 30}

expect:
  - active(plain) == 1000
  - send_failed.ServiceBusy(plain) == 200
  # THR-2, THR-3: a topic send costs 1, and 1 for each of three rules. A management call costs 10.
  - sent(news) == 250
  - sent(managed) == 700
  # THR-5: the second batch is admitted in full, and the next second pays for it.
  - sent(indebted) == 1200
  - sent(paying) == 800
  # THR-4: the forwards wait for the next second's credits, and use them all.
  - active(target) == 1000
  - sent(free) == 0
  # BILL-5
  - billed_operations(plain) == 1000
