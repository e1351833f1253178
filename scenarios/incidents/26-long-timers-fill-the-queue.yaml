# https://github.com/Particular/NServiceBus.AzureServiceBus/issues/338
# Timeouts of a year are kept as scheduled messages, which count towards the quota (QUOTA-3). At 1 KB a second,
# 5 GB last 5,242,880 s, or 60.7 days. To run quickly, each message here stands for 256: it has 256 KB, and
# one is sent every 256 s. So 20,480 fit, of the 20,588 that 61 days bring.
description: Why is a queue full when it has no active message?

variants:
  reported: {}
  fixed:  # Timers live in a database, and are scheduled only on their last day.
    producers.sagas.delay: 1d
    drain: 2d
    expect: [send_failed == 0, completed == 20588]

duration: 61d
namespace: {tier: standard}
queues:
  endpoint: {max_size: 5GB}
producers:
  sagas: {to: endpoint, size: 256KB, rate: 0.00390625/s, arrivals: even, delay: 365d}
consumers:
  endpoint: {from: endpoint, processing: 10ms}

expect:
  - scheduled == 20480
  - active == 0
  - send_failed.QuotaExceeded == 108
  - unfinished == 1  # the timers have ten months to go
