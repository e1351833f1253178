# https://github.com/Azure/azure-service-bus/issues/557
# 3,000 messages a second cost 6,000 credits, one to send and one to receive (THR-2), and support has raised
# the Standard budget only to 4,000. On Premium a message takes 94 + 135 = 229 us of a unit, so one unit is 69%
# busy. Through a topic it takes 280 + 32 + 135 = 447 us, or 134% of a unit. These costs are a model.
description: Is one messaging unit enough for 3,000 messages a second?

variants:
  reported: {}
  fixed:
    namespace: &one-unit {tier: premium, messaging_units: 1}
    expect: &keeps-up [throttled == 0, completed == created, latency_max < 10ms]
  topic-on-one-unit:
    namespace: *one-unit
    producers.devices.to: events
    consumers.workers.from: events/all
    expect: [throughput < 2238]  # 1 / 447 us
  topic-on-two-units:
    namespace: {tier: premium, messaging_units: 2}
    producers.devices.to: events
    consumers.workers.from: events/all
    expect: *keeps-up

duration: 5s
namespace:
  tier: standard
  costs: {credits_per_second: 4000}
queues:
  readings: {}
topics:
  events:
    subscriptions:
      all: {}
producers:
  devices: {to: readings, rate: 3000/s, arrivals: even}
consumers:
  workers: {from: readings, instances: 4, max_concurrent_calls: 16, processing: 1ms}

expect:
  - throttled > 0
  - throughput <= 2000
