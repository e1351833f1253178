# https://github.com/Azure/azure-service-bus/issues/401
# The portal saves a correlation filter's 2 as text, and the sender sets a number. They are never equal, and a
# message that no subscription takes is accepted and gone (SEND-7).
description: Why does a correlation filter match nothing, with no error?

params: {version: "2", unrouted: 50, completed: 0}
variants:
  reported: {}
  fixed: {version: 2, unrouted: 0, completed: 50}

topics:
  events:
    subscriptions:
      current:
        rules:
          version-2:
            correlation:
              properties: {version: $version}
producers:
  app: {to: events, count: 50, properties: {version: 2}}
consumers:
  reader: {from: events/current, processing: 10ms}

expect:
  - sent == 50
  - unrouted == $unrouted
  - completed == $completed
