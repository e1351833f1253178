# https://github.com/MicrosoftDocs/azure-docs/issues/56144
# The rule compares Quantity with 10, and the sender sets it as text. That is not false but an error (SQL-12).
# The subscriber sees nothing either way: the messages are in its dead-letter queue, or gone (RULE-8).
description: Why does a SQL filter pass nothing that it obviously should?

variants:
  reported: {}
  no-dead-letters:
    topics.orders.subscriptions.bulk.dead_lettering_on_filter_evaluation_exceptions: false
    expect: [completed == 0, dead_lettered == 0, lost.rule_error == 50]
  fixed:
    producers.shop.properties.Quantity: 25
    expect: [completed == 50]

topics:
  orders:
    subscriptions:
      bulk:
        rules: {large: Quantity > 10}
producers:
  shop: {to: orders, count: 50, properties: {Quantity: "25"}}
consumers:
  warehouse: {from: orders/bulk, processing: 10ms}

expect:
  - completed == 0
  - dead_lettered.FilterException == 50
