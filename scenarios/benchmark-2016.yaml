# Microsoft's benchmark of Premium, from July 2016: Results.txt in
# https://github.com/Azure-Samples/service-bus-dotnet-messaging-performance
# Each variant is one of its eight steady rows, and `published` is the rate of sends that it measured. The default
# costs were fitted to these rows, so agreement shows that the simulator follows its model, and no more.
#
# `brokersim capacity` finds each limit. A plain run offers the published rate for a second.
description: Does the cost model reproduce Microsoft's benchmark of 2016?
params: {units: 1, to: queue, from: queue, subscriptions: 1, published: 4401}
variants:
  queue-1mu: {}
  queue-2mu: {units: 2, published: 9070}
  queue-4mu: {units: 4, published: 16782}
  topic-1mu: {to: topic, from: topic/*, published: 2223}
  topic-2mu: {to: topic, from: topic/*, units: 2, published: 4499}
  topic-4mu: {to: topic, from: topic/*, units: 4, published: 8960}
  fan-out-2mu: {to: topic, from: topic/*, subscriptions: 5, units: 2, published: 1676}
  fan-out-4mu: {to: topic, from: topic/*, subscriptions: 5, units: 4, published: 3844}
duration: 1s
latency: 1ms
namespace: {tier: premium, messaging_units: $units}

queues:
  queue: {}
topics:
  topic:
    subscriptions:
      reader-$i: {for: {i: $subscriptions}}

producers:
  senders: {to: $to, rate: $published/s, arrivals: even, batch: 100}
consumers:
  receivers: {from: $from, instances: 20, batch: 100}

expect:
  - sent == $published
  - completed == enqueued
  - throttled == 0
  - latency_max < 1s
