# https://github.com/Particular/NServiceBus.AzureServiceBus/issues/737
# A transport points every queue's dead letters at `error`, and that includes `error`. Azure refuses this one
# link (FWD-18). It does allow a longer way round, such as a subscription that feeds its own topic.
description: Why does start-up fail when every queue forwards its dead letters?

queues:
  error: {}
  sales: {forward_dead_lettered_messages_to: error}
topics:
  mesh:
    subscriptions:
      relay:
        forward_to: mesh
        rules:
          readdress: {sql: "target = 'old'", action: "SET target = 'new'"}
      inbox:
        rules: {mine: "target = 'new'"}

script:
  - {do: update, entity: error, forward_dead_lettered_messages_to: error, expect: {error: Argument}}

  # The rule's action ends the loop after one turn.
  - {send: mesh, properties: {target: old}}
  - {receive: mesh/inbox, count: 10, expect: {count: 1, hops: 1}}
  - {check: dead_lettered == 0}
