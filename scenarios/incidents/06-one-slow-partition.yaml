# https://github.com/MicrosoftDocs/azure-docs/issues/15705
# https://github.com/MicrosoftDocs/azure-docs/issues/60531
# Messages with no key are dealt round a topic's 16 partitions (PART-3), and one partition lags by 2 s. It
# gets 160 / 16 = 10 messages, and the same account's next message, 0.5 s behind, passes each of them.
description: What order is left in a partitioned topic when one partition is slow?

params: {late: 10}
variants:
  reported: {}
  fixed:  # With a key, an account lags as a whole: other accounts pass it, but it keeps its own order.
    producers.bank.partition_key: {expression: sim.category}
    topics.postings.support_ordering: true
    timeline.0: {partition: null, partition_key: account-1}
    late: 0

namespace: {tier: standard}
topics:
  postings:
    enable_partitioning: true
    subscriptions:
      ledger: {}
categories:
  account: {count: 5, pick: round_robin}
producers:
  bank:
    to: postings
    categories: account
    session_id: false
    start: 1s
    count: 160
    rate: 10/s
    arrivals: even
    max_in_flight: 1
consumers:
  bookkeeper: {from: postings/ledger, processing: 10ms}
timeline:
  - {at: 0, do: slow_partition, entity: postings, partition: 0, delay: 2s}

expect:
  - completed == 160
  - ordering_violations == $late
  - ordering_violations.partition == $late
