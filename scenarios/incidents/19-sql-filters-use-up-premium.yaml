# https://github.com/Particular/NServiceBus.Transport.AzureServiceBus/issues/888
# One topic carries 100 event types. Each of 80 endpoints picks its 25 with LIKE rules, which makes the 2,000
# that a topic may have (ENT-3): an 81st endpoint is refused. Every publish evaluates them all, to make 20
# copies. No source prices a rule; at the assumed 5 us, a publish takes 10 ms + 280 us + 20 x 32 us = 10.92 ms.
# A burst of 500 is 5.46 s of work, past the 5 s at which the whole namespace answers ServiceBusy.
description: Why does a modest burst of events throttle a Premium namespace?

variants:
  reported: {}
  fixed:  # A topic for each event type: 500 x (0.92 ms + 20 x 135 us to consume) = 1.81 s.
    topics.events: null
    topics.event-$area-$type:
      for: {area: 4, type: 25}
      subscriptions:
        endpoint-$area-$n: {for: {n: 20}}
    producers.publisher-$area-$type.to: event-$area-$type
    expect: [completed == 10000, throttled == 0, latency_max < 2s]

namespace: {tier: premium, messaging_units: 1}
topics:
  events:
    subscriptions:
      endpoint-$area-$n:
        for: {area: 4, n: 20}
        rules:
          type-$type: {for: {type: 25}, sql: "types LIKE '%Area$area.Event$type;%'"}
producers:
  publisher-$area-$type:
    for: {area: 4, type: 25}
    to: events
    start: 1s
    count: 5
    properties: {types: "Area$area.Event$type;"}
consumers:
  endpoints: {from: "event*/endpoint-*"}

expect:
  - completed == 10000
  - throttled >= 42  # 5 s holds 458 publishes
  - latency_max > 5s
