# Deferral has no timer (DEF-14), so the handler schedules a reminder that carries the message's number.
# Each of the 100 messages fails once, waits 5 minutes, and is then fetched and completed.
description: How long does a retry by deferral take?

queues:
  invoices: {}

producers:
  billing: {to: invoices, count: 100, rate: 1/s, arrivals: even}
consumers:
  mailer:
    from: invoices
    processing: 100ms
    handler:
      - {when: "sim.attempt = 1", do: defer, fetch_after: 5m}

expect:
  - deferrals == 100
  - handler_runs == 200
  - completed == 200   # the reminders too
  - deferred == 0
  - latency_max == 300.2s
