#pragma once

#include <cstdint>
#include <string_view>

#include "models/base/enum_names.hpp"
#include "models/history/error.hpp"
#include "models/message/message.hpp"

namespace brokersim {

/// Each comment names the fields that the event fills, beside `time` and `entity`.
enum class EventKind : std::uint8_t {
  // Sending: `message`, and `client` unless the broker is forwarding.
  created,            ///< a producer made it, for `entity`. A bundle's operations count; the bundle does not
  sent,               ///< the broker accepted it from a client
  send_failed,        ///< the client gave up; `error`
  duplicate_dropped,  ///< follows `sent` or `forwarded` (DUP-1)
  unrouted,           ///< no subscription of the topic took it (SEND-7)

  // A copy is stored: `message`, `copy`.
  scheduled,  ///< it waits for its time, at a topic too
  enqueued,   ///< it is active in a queue, subscription or sub-queue; `route`

  // A copy stays: `message`, `copy` as it was before, and `client` unless the broker acted alone.
  delivered,      ///< by a receive, or by a fetch if `copy->state` is deferred
  abandoned,      ///< `dead_lettered` or `expired` may follow this and the next three
  deferred,       ///< it may have been deferred already
  lock_expired,   ///< its lock, or its session's, ran out
  lock_released,  ///< it is back with no delivery counted (DC-5, LOCK-13, SESS-14)
  lock_renewed,

  // A copy leaves: the same fields.
  completed,
  taken,          ///< by receive-and-delete; it follows `delivered`, and counts as completed
  forwarded,      ///< `detail` is the destination, whose events follow
  dead_lettered,  ///< `detail` is the reason; `client` if a client asked. `enqueued` in the sub-queue follows
  expired,        ///< dropped by TTL
  dropped,        ///< by a rule that failed, where dead-lettering is off (RULE-8)
  destroyed,      ///< with its entity
  cancelled,      ///< SCH-4
  activated,      ///< a scheduled copy's time came; `enqueued` or `unrouted` follows (SCH-2)

  // Handlers: `message`, `copy`, `client`. The copy may have left by now (CLI-6).
  handler_started,  ///< `error` is MessageLockLost if its lock ran out before the handler began (CLI-8)
  handler_ended,    ///< `outcome`

  // Requests: `client`.
  lock_lost,  ///< a settlement was refused as its lock had gone; `message`, `copy`, `error`
  throttled,  ///< refused with ServiceBusy; `detail` names the operation
  refused,    ///< a receive, renewal or other request failed for good; `error`, `detail`
  empty_receive,
  peeked,   ///< `amount` messages
  request,  ///< any other billed call; `detail` names it

  // Sessions: `detail` is the session id, `client` its holder.
  session_accepted,
  session_closed,
  session_lost,

  // Management.
  entity_created,
  entity_updated,
  entity_deleted,
  rule_added,    ///< `detail` is the rule's name, as for the next two
  rule_removed,  ///<
  rule_matched,  ///< for the first time
  intervention,  ///< a timeline action, a pause or a crash; `detail`, and no entity

  // Bookkeeping, which the fingerprint and the history file leave out.
  worked,           ///< `amount` nanoseconds of a messaging unit, or credits, were spent at `entity`
  spent_on,         ///< `amount` of the work at `entity` goes on `detail`: `filters` or `management`
  state_stored,     ///< session state grew by `amount` bytes, or shrank
  forgotten,        ///< a copy has left and no client holds it; `message`, `copy`
  category_closed,  ///< its last message is gone for good; `amount` is its slot, and there is no entity
  remaining,        ///< at the end, the broker lists each copy it still stores; `message`, `copy`
};
constexpr auto names(EventKind /*unused*/) {
  return spelled("created", "sent", "send_failed", "duplicate_dropped", "unrouted", "scheduled", "enqueued",
                 "delivered", "abandoned", "deferred", "lock_expired", "lock_released", "lock_renewed",
                 "completed", "taken", "forwarded", "dead_lettered", "expired", "dropped", "destroyed",
                 "cancelled", "activated", "handler_started", "handler_ended", "lock_lost", "throttled",
                 "refused", "empty_receive", "peeked", "request", "session_accepted", "session_closed",
                 "session_lost", "entity_created", "entity_updated", "entity_deleted", "rule_added",
                 "rule_removed", "rule_matched", "intervention", "worked", "spent_on", "state_stored",
                 "forgotten", "category_closed", "remaining");
}
static_assert(count_of<EventKind> == index_of(EventKind::remaining) + 1);

constexpr bool removes_copy(EventKind kind) {
  return kind >= EventKind::completed && kind <= EventKind::activated;
}
constexpr bool is_bookkeeping(EventKind kind) { return kind >= EventKind::worked; }

/// How a copy came to be enqueued.
enum class Route : std::uint8_t { send, schedule, forward, slow_topic, slow_partition, dead_letter };
constexpr auto names(Route /*unused*/) {
  return spelled("send", "schedule", "forward", "slow_topic", "slow_partition", "dead_letter");
}

/// How a handler ended. `complete` and `send` are the successes. A crash interrupts it.
enum class Outcome : std::uint8_t {
  complete,
  send,
  abandon,
  dead_letter,
  defer,
  ignore,
  retry_later,
  interrupted
};
constexpr auto names(Outcome /*unused*/) {
  return spelled("complete", "send", "abandon", "dead_letter", "defer", "ignore", "retry_later",
                 "interrupted");
}

constexpr bool is_success(Outcome outcome) {
  return outcome == Outcome::complete || outcome == Outcome::send;
}

/// A lock changes none of these: a fetched message is still deferred (DEF-4).
enum class MessageState : std::uint8_t { active, deferred, scheduled };
constexpr auto names(MessageState /*unused*/) { return spelled("active", "deferred", "scheduled"); }

/// What the history shows of one stored copy of a message.
struct CopyFacts {
  SequenceNumber sequence_number = SequenceNumber::none;
  std::uint32_t failed_deliveries = 0;  ///< the `n` of the DC rules
  MessageState state = MessageState::active;
  EventKind fate = EventKind::remaining;  ///< the event with which it left, once that event is over
  mutable Note note = 0;
};

/// One line of the history. Its pointers and text hold only while it is being recorded.
struct Event {
  EventKind kind = EventKind::created;
  Error error = Error::none;
  Route route = Route::send;
  Outcome outcome = Outcome::complete;
  EntityId entity = EntityId::none;
  const Message* message = nullptr;
  const CopyFacts* copy = nullptr;
  const Client* client = nullptr;
  /// Where `client` holds `copy`, the DeliveryCount it sees (DC-1). Otherwise as the kind says.
  std::int64_t amount = 0;
  std::string_view detail;
  Time time;
};

constexpr bool is_success(const Event& event) {
  return event.kind == EventKind::handler_ended && is_success(event.outcome);
}

}  // namespace brokersim
