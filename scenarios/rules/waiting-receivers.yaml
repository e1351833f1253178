description: Waiting receivers are served in turn (LOCK-2), and keep their entity from being deleted (IDLE-5).

duration: 20m
queues:
  work: {}
  quiet: {auto_delete_on_idle: 5m}

producers:
  shop: {to: work, rate: 1/s, arrivals: even, start: 3s, count: 7}
  rare: {to: quiet, start: 19m, count: 1}

# Each consumer signs what it gets by its reason. Seven messages go round three of them: 3, 2 and 2.
consumers:
  third: {from: work, start: 2s, handler: [{do: dead_letter, reason: Third}]}
  first: {from: work, handler: [{do: dead_letter, reason: First}]}
  second: {from: work, start: 1s, handler: [{do: dead_letter, reason: Second}]}
  patient: {from: quiet, retry: {try_timeout: 1h}}

expect:
  - dead_lettered.First == 3
  - dead_lettered.Second == 2
  - dead_lettered.Third == 2
  - completed(quiet) == 1
