description: A scheduled message joins the tail when its time comes.

queues:
  work: {}
  source: {forward_to: target}
  target: {}
  full: {max_size: 1KB}
topics:
  news: {subscriptions: {early: {}}}

script:
  # SCH-1
  - {send: work, message_id: a, delay: 1m, as: a, expect: {sequence_number: 1}}
  - {send: work, message_id: b, delay: 1m}
  - {send: work, message_id: cancelled, delay: 1m, as: cancelled}
  - {wait: 59999ms}
  - {receive: work, expect: nothing}

  # SCH-4, SCH-5
  - {cancel: cancelled}
  - {cancel: cancelled, expect: {error: MessageNotFound}}
  - {cancel: 99, from: work, expect: {error: MessageNotFound}}

  # SCH-2, SCH-3: on time, behind what is there, with new numbers in the old order. No delay means now.
  - {send: work, message_id: now, delay: 0}
  - {wait: 1ms}
  - {cancel: a, expect: {error: MessageNotFound}}
  - receive: work
    expect:
      - {message_id: now, sequence_number: 4}
      - {message_id: a, sequence_number: 5, enqueued_time: 1m}
      - {message_id: b, sequence_number: 6}

  # SCH-6: it waits at the topic, so a later subscription gets it too.
  - {send: news, message_id: c, delay: 1m}
  - {check: [scheduled(news) == 1, scheduled(news/early) == 0]}
  - {do: create, subscription: news/late}
  - {wait: 1m}
  - {peek: news/late, expect: [c]}

  # SCH-7
  - {send: source, message_id: d, delay: 1m}
  - {send: full, message_id: e, delay: 1m}
  - {send: full, expect: {error: QuotaExceeded}}
  - {peek: target, expect: nothing}
  - {wait: 1m}
  - {receive: target, expect: [d]}
  - {receive: full, expect: [e]}
