# Each workflow leaves its session state behind. State outlives the messages (SESS-16) and counts towards the
# quota (QUOTA-3): at 64 KB each, 16,384 sessions fill 1 GB. To run quickly, each session here stands for four,
# with 256 KB of state, so 4,096 do.
description: Why is a queue with no messages over its quota?

namespace: {tier: standard}
queues:
  workflows: {requires_session: true, max_size: 1GB}

script:
  - {for: {i: 4095}, accept_session: workflows, session_id: flow-$i, as: flow-$i}
  - {for: {i: 4095}, set_state: flow-$i, size: 256KB}

  # There is room for one more workflow.
  - {send: workflows, session_id: last}
  - {accept_session: workflows, as: last}
  - {receive: last, receive_mode: receive_and_delete}
  - {set_state: last, size: 256KB}
  - {check: active == 0}
  - {send: workflows, session_id: next, expect: {error: QuotaExceeded}}

  # The fix: clear the state when a workflow ends.
  - {set_state: last, state: null}
  - {send: workflows, session_id: next}
