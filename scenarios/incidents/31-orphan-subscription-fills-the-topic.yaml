# https://github.com/MassTransit/MassTransit/issues/419
# https://github.com/rebus-org/Rebus.AzureServiceBus/issues/79
# A temporary queue is deleted when idle, but the subscription that fed it stays. Its copies become dead
# letters (FWD-13), which never expire and count towards the topic's quota (QUOTA-4). At 10 KB a second, 1 GB
# lasts 29.1 hours. To run quickly, each message here stands for 256: it has 256 KB, and one is sent every
# 25.6 s. So 4,096 fit, of the 4,219 that 30 hours bring.
description: Why can nobody publish, when every live subscriber keeps up?

variants:
  reported: {}
  fixed:  # The subscription goes when its queue does.
    timeline: [{at: 5m, do: delete, entity: events/temporary}]
    expect: [send_failed == 0, completed == 4219]

duration: 1806m  # 30 hours from the first publish
namespace: {tier: standard}
queues:
  temporary: {auto_delete_on_idle: 5m}
topics:
  events:
    max_size: 1GB
    subscriptions:
      billing: {}
      temporary: {forward_to: temporary}
producers:
  shop: {to: events, start: 6m, size: 256KB, rate: 0.0390625/s, arrivals: even}
consumers:
  biller: {from: events/billing, processing: 100ms}

expect:
  - in_dead_letter(events/temporary) == 4096
  - completed(events/billing) == 4096
  - send_failed.QuotaExceeded == 123
