description: A session's state has a size limit, and stays until it is cleared (SESS-16).

params: {tier: standard, limit: 256KB, over: 257KB}
variants:
  standard: {}
  premium: {tier: premium, limit: 100MB, over: 101MB}

namespace: {tier: $tier}
queues:
  work: {requires_session: true}

script:
  - {accept_session: work, session_id: s, as: s}
  - {get_state: s, expect: nothing}
  - {set_state: s, size: $over, expect: {error: MessageSizeExceeded}}
  - {set_state: s, state: step 3, size: $limit}
  - {close: s}
  - {wait: 365d}
  - {accept_session: work, session_id: s, as: s}
  - {get_state: s, expect: {state: step 3, size: $limit}}
  - {set_state: s, state: null}
  - {get_state: s, expect: nothing}
