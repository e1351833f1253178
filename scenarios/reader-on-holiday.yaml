# 5MB holds 5,120 messages of 1KB. The other 5,680 of 10,800 stay with the subscriptions that could
# not forward them (FWD-11), and the senders never hear of it.
description: A reader is away. Her own queue fills, the overflow is dead-lettered at its sources, and nobody else notices.
duration: 1h

queues:
  present: {}
  away: {max_size: 5MB}
topics:
  $module:
    for: {module: [orders, inventory, customers]}
    subscriptions:
      present: {forward_to: present}
      away: {forward_to: away}

producers:
  $module-events: {for: {module: [orders, inventory, customers]}, to: $module, rate: 1/s, arrivals: even}
consumers:
  reader: {from: present, processing: 10ms}

expect:
  - send_failed == 0
  - completed(present) == 10800
  - active(away) == 5120
  - dead_lettered(*/away) == 5680
