# https://github.com/Azure/azure-service-bus/issues/562
# https://github.com/Azure/azure-service-bus/issues/660
# Events pass through a topic and a forwarding subscription into a session queue. They arrive in order
# here, but a topic without support_ordering promises nothing. Requiring sessions on the subscription is no
# way out: Azure refuses that on an entity that forwards (FWD-15).
description: Does order survive a topic and a forward?

variants:
  reported: {}
  unlucky:  # The topic uses the freedom that it has.
    assumptions.topic_reordering: 50ms
    expect:
      - completed == 200
      - ordering_violations.forwarding > 0
      - ordering_violations == ordering_violations.forwarding
  fixed:  # An ordered topic, read in sessions with no forward between.
    assumptions.topic_reordering: 50ms
    topics.events.support_ordering: true
    topics.events.subscriptions.billing: {forward_to: null, requires_session: true}
    consumers.biller.from: events/billing

topics:
  events:
    subscriptions:
      billing: {forward_to: invoices}
queues:
  invoices: {requires_session: true}
categories:
  account: {count: 2, pick: round_robin}
producers:
  shop: {to: events, categories: account, count: 200, rate: 100/s, arrivals: even, max_in_flight: 1}
consumers:
  biller: {from: invoices, processing: 5ms}

expect:
  - completed == 200
  - ordering_violations == 0
