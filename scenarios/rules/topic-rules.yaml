description: Rules decide which subscriptions get a copy, and may change it.

topics:
  plain:
    subscriptions: {all: {}, deaf: {rules: {}}, none: {rules: {never: 1=0}}}
  matched:
    subscriptions:
      s: {rules: {r: {correlation: {subject: Paid, to: billing, properties: {region: eu}}}}}
      by-ids:
        rules:
          r:
            correlation:
              {message_id: m, session_id: s, correlation_id: c, reply_to: r, reply_to_session_id: t, content_type: j}
  acting:
    subscriptions:
      s:
        rules:
          z-last: {sql: n = 1, action: SET n = 3}
          a-first: {sql: n = 1, action: SET n = 2}
          one: n = 1
          two: n > 0
          three: n < 2
      other: {}
  failing:
    subscriptions:
      keeps: {rules: {bad: n > 1, worse: n < 1, fine: 1=1}}
      drops: {dead_lettering_on_filter_evaluation_exceptions: false, rules: {bad: n > 1}}
      acts: {rules: {bad: {sql: 1=1, action: SET n = n * 2}}}

script:
  # RULE-1, RULE-2, RULE-3
  - {send: plain, message_id: a}
  - {peek: plain/deaf, expect: nothing}
  - {peek: plain/none, expect: nothing}
  - {do: add_rule, entity: plain/deaf, rule: hear, sql: 1=1}
  - {do: create, subscription: plain/new}
  - {do: remove_rule, entity: plain/all, rule: $Default}
  - {send: plain, message_id: b}
  - {peek: plain/all, expect: [a]}
  - {peek: plain/deaf, expect: [b]}
  - {peek: plain/new, expect: [b]}

  # RULE-4: every field must be equal, case and all.
  - send: matched
    subject: Paid
    to: billing
    properties: {region: eu}
    batch:
      - {message_id: hit}
      - {subject: paid}
      - {to: shipping}
      - {properties: {region: us}}
  - {peek: matched/s, expect: [hit]}
  - send: matched
    message_id: m
    session_id: s
    correlation_id: c
    reply_to: r
    reply_to_session_id: t
    content_type: j
    batch: [{}, {message_id: x}, {session_id: x}, {correlation_id: x}, {reply_to: x}, {reply_to_session_id: x},
            {content_type: x}]
  - {peek: matched/by-ids, expect: [m]}
  - {do: add_rule, entity: matched/s, rule: empty, correlation: {}, expect: {error: Argument}}

  # RULE-5, RULE-6, RULE-7: five matches, two with actions, make three copies.
  - {send: acting, properties: {n: 1}}
  - peek: acting/s
    expect:
      - {properties: {n: 1, RuleName: null}}
      - {properties: {n: 2, RuleName: a-first}}
      - {properties: {n: 3, RuleName: z-last}}
  - {peek: acting/other, expect: [{properties: {n: 1}}]}

  # RULE-8, DLQ-6: a dead letter for each failing rule, and the other rules still apply.
  - {send: failing, properties: {n: text}}
  - {peek: failing/keeps, expect: {count: 1}}
  - {peek: failing/keeps/$DeadLetterQueue, expect: {count: 2, dead_letter_reason: FilterException}}
  - {peek: failing/acts/$DeadLetterQueue, expect: [{dead_letter_reason: RuleActionException}]}
  - {check: [active(failing/drops) == 0, in_dead_letter(failing/drops) == 0]}

  # RULE-10
  - {do: add_rule, entity: plain/all, rule: r, sql: n = = 1, expect: {error: Argument}}
  - {do: add_rule, entity: plain/all, rule: r, sql: n = @missing, expect: {error: Argument}}
