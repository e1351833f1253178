# A published message costs 677 ms of a messaging unit in the first shape and 758 ms in the second,
# which forwards ten times as often. At 20 a second both keep up; try
# --set producers.publisher.rate=23/s.
description: Is a 20x200 topic chain faster than a 200x20 one? Both reach 4,000 subscribers.
params: {first: 20, second: 200}
variants:
  20x200: {first: 20, second: 200}
  200x20: {first: 200, second: 20}
duration: 20s
warmup: 5s
latency: 1ms
namespace: {tier: premium, messaging_units: 16}

topics:
  root:
    subscriptions:
      branch-$i: {for: {i: $first}, forward_to: leaf-$i}
  leaf-$i:
    for: {i: $first}
    subscriptions:
      reader-$j: {for: {j: $second}}

producers:
  publisher: {to: root, rate: 20/s, arrivals: even}
consumers:
  readers: {from: leaf-*/reader-*}

expect:
  - completed == 1600000
  - dead_lettered == 0
