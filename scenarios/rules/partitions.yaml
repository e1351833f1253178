description: A partitioned queue is sixteen queues behind one name.

namespace: {tier: standard}
queues:
  work: {enable_partitioning: true}
  shaky: {enable_partitioning: true}
  slow: {enable_partitioning: true}
  full: {enable_partitioning: true, max_size: 1GB}

script:
  # PART-3: keyless sends take turns. PART-5: each partition counts for itself, under its id in the top 16 bits.
  - {send: work, expect: {sequence_number: 1}}
  - {send: work, expect: {sequence_number: 281474976710657, partition: 1}}
  - {send: work, repeat: 14}
  - {send: work, expect: {sequence_number: 2}}

  # PART-4
  - {send: work, session_id: a, partition_key: a}
  - {send: work, session_id: a, partition_key: b, expect: {error: InvalidOperation}}

  # PART-7
  - {do: partition_down, entity: shaky, partition_key: k}
  - {send: shaky, partition_key: k, expect: {error: GeneralError}}
  - {send: shaky, repeat: 32}
  - {receive: shaky, expect: {count: 32}}
  - {do: partition_up, entity: shaky, partition_key: k}
  - {send: shaky, partition_key: k}

  # PART-6: the second message overtakes the first, whose partition is slow. Within a partition, order holds.
  - {do: slow_partition, entity: slow, partition: 0, delay: 1s}
  - {send: slow, message_id: first}
  - {send: slow, message_id: second}
  - {receive: slow, expect: [second]}
  - {wait: 1s}
  - {receive: slow, expect: [first]}
  - {send: slow, partition_key: k, batch: [{message_id: a}, {message_id: b}, {message_id: c}]}
  - {wait: 1s}
  - {receive: slow, expect: [a, b, c]}

  # PART-2: one key fills its own 1GB, and leaves room for others.
  - {send: full, partition_key: k, size: 256KB, repeat: 4096}
  - {send: full, partition_key: k, expect: {error: QuotaExceeded}}
  - {send: full, partition_key: other}
