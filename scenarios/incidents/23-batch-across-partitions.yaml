# https://github.com/Azure/azure-sdk-for-python/issues/36333
# With duplicate detection, a partitioned queue takes the message id as the partition key (PART-3). The ids
# of a batch differ, and a batch must keep to one key (SEND-5).
description: Why is a batch refused when the same messages pass one by one?

namespace: {tier: standard}
queues:
  orders: {enable_partitioning: true, requires_duplicate_detection: true}

script:
  - {send: orders, batch: [{message_id: a}, {message_id: b}], expect: {error: InvalidOperation}}
  - {check: active == 0}

  # Either fix works: single sends, or one key for the batch.
  - {send: orders, message_id: a}
  - {send: orders, message_id: b}
  - {send: orders, partition_key: north, batch: [{message_id: c}, {message_id: d}]}
  - {check: active == 4}
