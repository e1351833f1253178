# The message that has used up its hops stays with the entity that holds it, in the ordinary
# dead-letter queue.
description: Four forwards arrive; a fifth is dead-lettered where it would have started (FWD-9).

queues:
  q0: {forward_to: q1}
  q1: {forward_to: q2}
  q2: {forward_to: q3}
  q3: {forward_to: q4}
  q4: {forward_to: q5}
  q5: {}

producers:
  five-hops-away: {to: q0, count: 10}
  four-hops-away: {to: q1, count: 7}

expect:
  - dead_lettered.MaxTransferHopCountExceeded(q4) == 10
  - dead_lettered == 10
  - active(q5) == 7
