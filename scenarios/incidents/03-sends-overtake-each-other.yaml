# https://github.com/Azure/azure-sdk-for-net/issues/41185
# Ten sends are started and none is awaited. The first is held up on its way, so the broker numbers it
# last, and then delivers faithfully in the order it saw (SESS-19).
description: Why does the first message arrive after all the others?

params: {late: 1}
variants:
  reported: {}
  fixed: {producers.sender.max_in_flight: 1, late: 0}

latency: 5ms
queues:
  steps: {requires_session: true}
categories:
  job: {count: 1}
producers:
  sender: {to: steps, categories: job, start: 1s, count: 10, rate: 100/s, arrivals: even}
consumers:
  reader: {from: steps, processing: 1ms}
timeline:
  # Only the send at 1 s meets this delay.
  - {at: 999ms, do: add_latency, producer: sender, latency: 500ms, lasting: 2ms}

expect:
  - completed == 10
  - ordering_violations == $late
  - ordering_violations.send == $late
