# https://github.com/Azure/azure-sdk-for-python/issues/34941
# https://github.com/Azure/azure-service-bus/issues/454
# A database is down for 30 s, and the handler abandons. An abandoned message is back at once (LOCK-6), so
# ten attempts of 50 ms are over in half a second. All 30 messages of the outage die.
description: Why does a short outage dead-letter everything that arrives during it?

params: {back_at: 90, dead: 30, on_failure: {do: abandon}}
variants:
  reported: {}
  # Left unsettled, a message is tried once a minute, the tenth time after 9 minutes.
  lock-expiry: {on_failure: {do: ignore}, back_at: 600, dead: 0}
  lock-expiry-10-minutes: {on_failure: {do: ignore}, back_at: 660, dead: 60}  # the first minute's messages
  deferral: {on_failure: {do: defer, fetch_after: 20s}, dead: 0}
  fixed: {on_failure: {do: retry_later, delay: 20s}, dead: 0}

duration: 2m
queues:
  orders: {}
producers:
  shop: {to: orders, rate: 1/s, arrivals: even}
consumers:
  worker:
    from: orders
    processing: 50ms
    handler:
      - {when: sim.time < 60 OR sim.time >= $back_at, do: complete}
      - $on_failure

expect:
  - dead_lettered.MaxDeliveryCountExceeded == $dead
  - active == 0
  - deferred == 0
  - lost == 0
