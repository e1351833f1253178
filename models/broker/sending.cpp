// Accepting messages: the checks, duplicate detection, partitions and scheduling.
#include <algorithm>

#include "models/base/text.hpp"
#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

bool is_too_long(std::string_view id) { return id.size() > 128 && characters(id) > 128; }

/// DUP-2
std::string duplicate_key(const Entity& top, const Message& message) {
  return top.is_partitioned() ? partition_key_of(top, message) + '\0' + message.id() : message.id();
}

}  // namespace

std::string partition_key_of(const Entity& top, const Message& message) {
  if (!message.session_id.empty()) return message.session_id;
  const std::string_view key = message.properties.text(Header::partition_key);
  return key.empty() && top.options.requires_duplicate_detection ? message.id() : std::string(key);
}

bool has_oversized_properties(const Message& message) {
  Bytes total;
  for (const auto& [name, value] : message.properties) {
    if (name == Header::body) continue;
    const auto* text = std::get_if<std::string>(&value);
    const Bytes size{std::ssize(name.spelling()) + (text != nullptr ? std::ssize(*text) : 8)};
    total += size;
    if (size > 32_KB || total > 64_KB) return true;
  }
  return false;
}

Bytes Broker::message_limit(const Entity& top) const {
  return top.options.max_message_size != Bytes{} ? top.options.max_message_size : limits_.message;
}

Refusal Broker::check_message(const Entity& top, const Message& message) const {
  const std::string_view key = message.properties.text(Header::partition_key);
  if (is_too_long(message.message_id) || is_too_long(message.session_id) || is_too_long(key)) {
    return {Error::argument, "an id or key is longer than 128 characters (SEND-3)"};
  }
  if (message.time_to_live <= 0s) return {Error::argument, "the time to live is zero (TTL-3)"};
  if (!key.empty() && !message.session_id.empty() && key != message.session_id) {
    return {Error::invalid_operation, "the session id and the partition key differ (PART-4)"};
  }
  if (message.size + options_.assumptions.message_overhead > message_limit(top)) {
    return {Error::message_size_exceeded, "the message is too large (SEND-2)"};
  }
  if (has_oversized_properties(message)) {
    return {Error::message_size_exceeded, "the properties are too large (SEND-3)"};
  }
  return {};
}

/// The partition that would store the message.
Result<std::uint8_t> Broker::check_destination(const Entity& target, const Message& message) const {
  const Entity& top = *target.top;
  if (target.options.requires_session && message.session_id.empty()) {
    return Refusal{Error::invalid_operation, "the entity requires a session id (SESS-1)"};
  }
  std::size_t partition = 0;
  if (const std::size_t count = top.partitions.size(); count > 1) {
    const std::string key = partition_key_of(top, message);
    partition = key.empty() ? top.root->next_partition : partition_for(key, count);
    for (std::size_t tried = 0; key.empty() && tried < count && !top.is_up(partition); ++tried) {
      partition = (partition + 1) % count;
    }
  }
  if (!top.is_up(partition)) return Refusal{Error::general_error, "the partition is down (PART-7)"};
  if (is_full(top, static_cast<std::uint8_t>(partition))) {
    return Refusal{Error::quota_exceeded, "the queue or topic is full (QUOTA-1)"};
  }
  return static_cast<std::uint8_t>(partition);
}

Result<std::uint8_t> Broker::check_send(const Entity& target, const Message& message,
                                        const Caller& caller) const {
  if (const Refusal refusal = check_access(target, Right::send, caller)) return refusal;
  // A handler's own retries and reminders go to its subscription alone, as if a rule led them there.
  const bool is_own = message.origin.purpose == Purpose::retry || message.origin.purpose == Purpose::reminder;
  if (!target.root && !(is_own && target.role == Role::subscription)) {
    return Refusal{Error::invalid_operation, "only a queue or topic takes sends (DLQ-1)"};
  }
  if (!target.top->takes_sends()) {
    return Refusal{Error::messaging_entity_disabled, "the entity takes no sends (STAT-1, STAT-3)"};
  }
  if (const Refusal refusal = check_message(*target.top, message)) return refusal;
  return check_destination(target, message);
}

Result<SequenceNumber> Broker::send(EntityId id, std::span<const Message> messages, const Caller& caller) {
  Entity& target = entity_of(id);
  if (messages.empty()) return SequenceNumber::none;
  const auto [refusal, partition] = check_send(target, messages.front(), caller);
  if (refusal) return refusal;
  Bytes size = messages.front().size + options_.assumptions.message_overhead;
  for (const Message& message : messages.subspan(1)) {
    if (target.is_partitioned() &&
        partition_key_of(*target.top, message) != partition_key_of(*target.top, messages.front())) {
      return Refusal{Error::invalid_operation, "the batch has more than one partition key (SEND-5)"};
    }
    if (const Refusal other = check_send(target, message, caller).refusal) return other;
    size += message.size + options_.assumptions.message_overhead;
    if (size > limits_.batch) return Refusal{Error::message_size_exceeded, "the batch is too large (ENT-2)"};
  }

  const SequenceNumber first =
      accept(target, *admit(target, messages.front(), caller), partition, Route::send);
  for (const Message& message : messages.subspan(1)) {
    accept(target, *admit(target, message, caller), partition, Route::send);
  }
  return first;
}

/// Takes a client's message into the broker.
MessageRef Broker::admit(const Entity& target, const Message& message, const Caller& caller) {
  MessageRef stored = stock_.keep(message);
  stored->size += options_.assumptions.message_overhead;
  stored->stamp = {};                                                     // FWD-8
  if (stored->origin.number == 0) stored->origin.number = ++unnumbered_;  // SEND-6
  history_.record(
      {.kind = EventKind::sent, .entity = target.id, .message = stored.get(), .client = caller.client});
  return stored;
}

/// Stores a message that has passed the checks, whether it was sent or forwarded (FWD-6).
SequenceNumber Broker::accept(Entity& target, StoredMessage& message, std::uint8_t partition, Route route) {
  Entity& top = *target.top;
  touch(target);
  if (top.root->duplicates) {  // DUP-6, DUP-7
    const auto original =
        top.root->duplicates->record(duplicate_key(top, message), next_number(target, partition), now(),
                                     top.options.duplicate_detection_history_time_window);
    if (original) {
      history_.record({.kind = EventKind::duplicate_dropped, .entity = target.id, .message = &message});
      return *original;
    }
  }
  if (top.is_partitioned() && partition_key_of(top, message).empty()) {
    top.root->next_partition = (partition + 1U) % top.partitions.size();
  }
  const SequenceNumber number = take_number(target, partition);
  Stamp& stamp = message.stamp;
  stamp.enqueued_time = now();
  stamp.arrival = ++arrivals_;
  stamp.partition = partition;
  if (stamp.enqueued_sequence_number == SequenceNumber::none) stamp.enqueued_sequence_number = number;
  message.time_to_live = target.capped(message.time_to_live);

  if (message.scheduled_enqueue_time != never && message.scheduled_enqueue_time > now()) {  // SCH-1, SCH-3
    hold(target, message, number, message.scheduled_enqueue_time, Route::schedule);
  } else {
    place(target, message, number, route);
  }
  return number;
}

/// Enqueues or fans out a numbered message, unless a slow topic or partition holds it back first.
void Broker::place(Entity& target, StoredMessage& message, SequenceNumber number, Route route) {
  if (route != Route::slow_partition && route != Route::slow_topic) {
    Partition& partition = target.top->partitions[message.stamp.partition];
    const Time until = std::max(partition.held_until, later(now(), partition.health.delay));
    if (until > now())
      return hold(target, message, number, partition.held_until = until, Route::slow_partition);
  }
  if (target.role != Role::topic) return enqueue(target, message, number, route);

  const RandomDelay& reordering = options_.assumptions.topic_reordering;
  if (reordering.draw && !target.options.support_ordering && route != Route::slow_topic) {  // FWD-7
    const Duration delay = reordering.draw(target.root->reordering);
    if (delay > 0s) return hold(target, message, number, later(now(), delay), Route::slow_topic);
  }
  fan_out(target, message, number, route);
}

void Broker::hold(Entity& target, StoredMessage& message, SequenceNumber number, Time until, Route route) {
  Copy& copy = stock_.make_copy(target.spare_copies, message, number, MessageState::scheduled);
  charge(*target.top, message, 1);
  if (target.number_index) target.number_index->add(copy);
  record(EventKind::scheduled, target, copy);
  target.held.emplace_hint(target.held.end(), std::pair(until, number), Held{&copy, route});
  if (route == Route::schedule) ++target.scheduled;
  ++copies_on_their_way_;
  arm(target, until);
}

// SCH-2, SCH-6, SCH-7, TTL-9
void Broker::activate(Entity& entity, Held held) {
  --copies_on_their_way_;
  const CopyRef copy = remove_copy(entity, *held.copy, EventKind::activated);
  const MessageRef message = stock_.derive(*copy);
  SequenceNumber number = copy->sequence_number;
  if (held.route == Route::schedule) {
    --entity.scheduled;
    touch(entity);
    number = take_number(entity, message->stamp.partition);
    message->stamp.enqueued_time = now();
    message->stamp.enqueued_sequence_number = number;
  }
  place(entity, *message, number, held.route);
}

// SCH-4, SCH-5
Refusal Broker::cancel(EntityId id, SequenceNumber number, const Caller& caller) {
  Entity& entity = entity_of(id);
  if (const Refusal refusal = check_access(entity, Right::send, caller)) return refusal;  // AUTH-4
  Copy* copy = index_by_number(entity).find(number);
  const auto held =
      entity.held.find({copy != nullptr ? copy->message->scheduled_enqueue_time : never, number});
  if (held == entity.held.end() || held->second.route != Route::schedule)
    return {Error::message_not_found, "no such message is scheduled (SCH-5)"};
  entity.held.erase(held);
  --entity.scheduled;
  --copies_on_their_way_;
  touch(entity);
  remove_copy(entity, *copy, EventKind::cancelled, caller.client);
  return {};
}

}  // namespace brokersim
