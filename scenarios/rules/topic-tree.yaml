description: Two levels of topics reach more subscriptions than one can have (FWD-27), and each forward is billed (FWD-26).

topics:
  root:
    subscriptions:
      to-$i: {for: {i: 20}, forward_to: leaf-$i}
  leaf-$i:
    for: {i: 20}
    subscriptions:
      s-$j: {for: {j: 101}}

script:
  - {send: root}

expect:
  - active == 2020
  - billed_operations == 21
  - billed_operations.forward == 20
