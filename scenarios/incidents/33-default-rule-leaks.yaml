# https://github.com/Azure/azure-service-bus-dotnet/issues/344
# https://github.com/hashicorp/terraform-provider-azurerm/issues/20718
# A deployment creates a subscription on a live topic, and gives it its rule 3 s later. Until then it has
# $Default, and takes everything (RULE-1): 100/s x 3 s x 90% = 270 messages that it was never meant to see.
description: Why does a new subscription get messages that its rule rejects?

params: {leaked: 270}
variants:
  reported: {}
  fixed:
    timeline: [{at: 10005ms, do: create, subscription: orders/refunds, rules: {refunds: kind = 0}}]
    leaked: 0

duration: 20s
topics:
  orders:
    subscriptions:
      archive: {}
producers:
  shop:
    to: orders
    rate: 100/s
    arrivals: even
    properties:
      kind: {expression: sim.number % 10}  # 0 is a refund
consumers:
  archivist: {from: orders/archive}
  refunder:
    from: orders/refunds
    start: 11s
    handler:
      - {when: kind <> 0, do: dead_letter, reason: NotARefund}
timeline:
  - {at: 10005ms, do: create, subscription: orders/refunds}
  - {at: 13005ms, do: add_rule, entity: orders/refunds, rule: refunds, sql: kind = 0}
  - {at: 13005ms, do: remove_rule, entity: orders/refunds, rule: $Default}

expect:
  - dead_lettered.NotARefund == $leaked
  - completed(orders/refunds) == 100
