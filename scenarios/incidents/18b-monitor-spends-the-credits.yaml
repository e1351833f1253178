# https://github.com/Particular/ServiceControl/issues/5606
# A monitor reads queue lengths 100 times a second. At 10 credits a read (THR-2), that is all 1,000 credits of
# a Standard namespace. One send a second is then too many, until the monitor stops at 3 minutes.
description: Why is an almost idle namespace throttled?

params: {reads: 100}
variants:
  reported: {}
  fixed:
    reads: 10
    expect: [throttled == 0, completed == 70]

namespace: {tier: standard}
queues:
  orders: {}
  watched: {}
producers:
  during: {to: orders, start: 500ms, count: 60, rate: 1/s, arrivals: even}
  after: {to: orders, start: 3m, count: 10, rate: 1/s, arrivals: even}
consumers:
  worker: {from: orders, processing: 10ms}
timeline:
  - {at: 0, every: 1s, until: 3m, do: manage, entity: watched, count: $reads}

expect:
  - send_failed.ServiceBusy == 60
  - completed == 10
