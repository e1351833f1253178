# https://github.com/Azure/azure-sdk-for-net/issues/6748
# A retry is delayed by letting it expire in a side topic, whose dead letters are forwarded to the main one.
# It arrives with its 10 s time to live still on it (FWD-6), behind 50 s of other work, and expires for good.
description: Why do retries vanish when the subscription is busy?

variants:
  reported: {}
  quiet:
    producers.shop.count: 5
    expect: [lost == 0, completed == 10]
  fixed:  # Scheduling delays a message and leaves its time to live alone.
    producers.retrier: {to: orders, time_to_live: null, delay: 10s}
    expect: [lost == 0, completed == 65]

assumptions: {expiry: eager}  # the trick itself depends on this
topics:
  orders:
    subscriptions:
      work: {}
  retries:
    subscriptions:
      waiting: {dead_lettering_on_message_expiration: true, forward_dead_lettered_messages_to: orders}
producers:
  shop: {to: orders, count: 60}
  retrier: {to: retries, count: 5, time_to_live: 10s}
consumers:
  worker: {from: orders/work, processing: 1s}

expect:
  - completed == 60
  - expired(orders/work) == 5
  - lost.expired == 5
  - in_dead_letter == 0
