description: Each tier limits the size of a message, a batch and a queue (ENT-2, SEND-2).

params: {tier: standard, limit: 256KB, half: 128KB, over: 257KB, largest_queue: 5GB, too_large: 6GB}
variants:
  basic: {tier: basic}
  standard: {}
  premium: {tier: premium, limit: 1MB, half: 512KB, over: 1025KB, largest_queue: 80GB, too_large: 81GB}

namespace: {tier: $tier}
queues:
  work: {}

script:
  - {send: work, size: $limit}
  - {send: work, size: $over, expect: {error: MessageSizeExceeded}}
  - {send: work, size: $half, batch: 2}
  - {send: work, size: $half, batch: 3, expect: {error: MessageSizeExceeded}}
  - {do: update, entity: work, max_size: $largest_queue}
  - {do: update, entity: work, max_size: $too_large, expect: {error: Argument}}

expect:
  - active == 3
