description: Whether expiry waits for a receiver is an assumption that can be switched (TTL-5).

params: {expiry: lazy, dead_before_a_receive: 0}
variants:
  lazy: {}
  eager: {expiry: eager, dead_before_a_receive: 1}

assumptions: {expiry: $expiry}
queues:
  work: {dead_lettering_on_message_expiration: true}

script:
  - {send: work, time_to_live: 10s}
  - {wait: 10s}
  - {check: dead_lettered == $dead_before_a_receive}
  - {receive: work, expect: nothing}
  - {check: dead_lettered == 1}
