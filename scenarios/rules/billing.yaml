description: Which operations Azure bills.

queues:
  work: {}
  large: {}
  convoy: {requires_session: true}
  empty: {}
topics:
  news: {subscriptions: {a: {}, b: {}, c: {}}}

script:
  # BILL-1
  - {accept_session: convoy, session_id: s, as: s}
  - {set_state: s, state: x}
  - {get_state: s}
  - {check: billed_operations(convoy) == 3}

  # BILL-2: one for each 64KB begun.
  - {send: large, batch: [{size: 8KB}, {size: 64KB}, {size: 96KB}]}
  - {receive: large, count: 3}
  - {check: [billed_operations.send(large) == 4, billed_operations.receive(large) == 4]}

  # BILL-3
  - {send: work, batch: 4}
  - {receive: work, as: [a, b, c, d]}
  - {renew: a}
  - {complete: a}
  - {abandon: b}
  - {defer: c}
  - {dead_letter: d}
  - {check: billed_operations(work) == 13}

  # BILL-4
  - {receive: work, expect: {delivery_count: 2}}
  - {check: billed_operations.receive(work) == 5}
  - {send: news}
  - {for: {name: [a, b, c]}, receive: news/$name}
  - {check: billed_operations(news) == 4}

  # BILL-5
  - {receive: empty, expect: nothing}
  - {check: billed_operations(empty) == 1}
