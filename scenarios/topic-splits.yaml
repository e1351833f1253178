# One publisher reaches 4,000 subscribers through `first` topics of `second` subscriptions each. A burst keeps
# the namespace busy from start to end, so throughput is what the shape can carry. docs/topic-chains.md has
# the sweep over these variants, and its answer.
description: Which two-level split of 4,000 subscribers is the fastest?
params: {first: 20, second: 200, burst: 20}
variants:
  2x2000: {first: 2, second: 2000}
  4x1000: {first: 4, second: 1000}
  5x800: {first: 5, second: 800}
  8x500: {first: 8, second: 500}
  10x400: {first: 10, second: 400}
  20x200: {first: 20, second: 200}
  50x80: {first: 50, second: 80}
  200x20: {first: 200, second: 20}
  2000x2: {first: 2000, second: 2}
namespace:
  tier: premium
  messaging_units: 16
  costs: {busy_after: never}

topics:
  root:
    subscriptions:
      branch-$i: {for: {i: $first}, forward_to: leaf-$i}
  leaf-$i:
    for: {i: $first}
    subscriptions:
      reader-$j: {for: {j: $second}}

producers:
  publisher: {to: root, count: $burst}
consumers:
  readers: {from: leaf-*/reader-*}

expect:
  - completed == deliveries
  - active == 0
