description: What counts as a failed delivery, and where too many lead.

queues:
  work: {lock_duration: 30s}
  twice: {max_delivery_count: 2}
  single: {max_delivery_count: 1}

script:
  # DC-1
  - {send: work}
  - {peek: work, expect: {delivery_count: 0}}
  - {receive: work, as: m, expect: {delivery_count: 1}}
  # DC-5
  - {release: m}
  - {receive: work, as: m, expect: {delivery_count: 1}}
  # DC-2
  - {abandon: m}
  - {peek: work, expect: {delivery_count: 1}}
  - {receive: work, expect: {delivery_count: 2}}
  - {wait: 30s}
  - {receive: work, as: m, expect: {delivery_count: 3}}
  # DC-3
  - {defer: m}
  - {receive_deferred: m, as: m, expect: {delivery_count: 4}}
  # DC-4
  - {renew: m}
  - {dead_letter: m}
  - {receive: work/$DeadLetterQueue, as: m, expect: {delivery_count: 4}}
  # DC-8
  - {abandon: m}
  - {receive: work/$DeadLetterQueue, expect: {delivery_count: 4}}
  - {wait: 30s}
  - {receive: work/$DeadLetterQueue, expect: {delivery_count: 4}}

  # DC-6
  - {send: twice}
  - {receive: twice, as: m}
  - {abandon: m}
  - {receive: twice, as: m, expect: {delivery_count: 2}}
  - {abandon: m}
  - {peek: twice/$DeadLetterQueue, expect: {dead_letter_reason: MaxDeliveryCountExceeded}}
  - {receive: twice, expect: nothing}

  # DC-7
  - {send: single}
  - {receive: single, as: m}
  - {defer: m}
  - {peek: single, expect: nothing}
  - {peek: single/$DeadLetterQueue, expect: {dead_letter_reason: MaxDeliveryCountExceeded}}
