// Auto-forwarding of messages and dead letters, and the transfers of send-via (TX-7).
#include <algorithm>

#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

EntityId destination_of(const Entity& source, const Copy& copy) {
  return source.forward_to != nullptr ? source.forward_to->id : copy.message->stamp.destination;
}

/// DLQ-6
std::pair<SystemReason, std::string_view> reason_for(Error error) {
  switch (error) {
    case Error::messaging_entity_not_found:
      return {SystemReason::messaging_entity_not_found, "The transfer destination entity does not exist."};
    case Error::messaging_entity_disabled:
      return {SystemReason::messaging_entity_disabled, ""};
    case Error::quota_exceeded:
      return {SystemReason::quota_exceeded, ""};
    case Error::message_size_exceeded:
      return {SystemReason::message_size_exceeded, ""};
    case Error::invalid_operation:
      return {SystemReason::session_id_is_null, "The SessionId was not set on a message."};
    default:
      return {SystemReason::max_transfer_hop_count_exceeded, "Maximum transfer hop count is exceeded."};
  }
}

}  // namespace

void Broker::announce_forward(const Entity& source, Copy& copy) {
  due_forwards_.push_back({source.id, destination_of(source, copy), &copy});
}

DueForward Broker::take_due_forward() {
  DueForward due = std::move(due_forwards_.front());
  due_forwards_.pop_front();
  return due;
}

void Broker::finish_forwarding() {
  while (has_due_forward()) {
    const EntityId source = take_due_forward().source;
    forward_next(source);
  }
}

void Broker::resume_forwarding(Entity& source) {
  const auto found =
      std::ranges::find_if(source.partitions, [](const Partition& p) { return !p.backlog.empty(); });
  source.is_draining = found != source.partitions.end() && source.forwards();
  if (source.is_draining) announce_forward(source, found->backlog.front());
}

void Broker::resume_waiting_sources(Entity& destination) {
  for (Entity* source : std::exchange(destination.waiting_sources, {})) {
    std::erase(source->waits_for, &destination);
    resume_forwarding(*source);
  }
}

void Broker::forward_next(EntityId source) {
  Entity& entity = entity_of(source);
  const bool is_paused = !entity.takes_receives() && entity.role != Role::transfer_queue;  // STAT-6
  if (!entity.forwards() || is_paused) return;
  Copy* copy = next_available(entity);
  if (copy != nullptr && forward(entity, *copy) && entity.is_draining) resume_forwarding(entity);
}

/// Returns false if the copy has to wait where it is.
bool Broker::forward(Entity& source, Copy& copy) {
  Entity& destination = entity_of(destination_of(source, copy));
  const bool is_dead_letter = source.role == Role::dead_letter_queue;
  const Message& message = *copy.message;

  const auto [refusal, partition] = [&]() -> Result<std::uint8_t> {            // in the order of FWD-17
    if (!destination.root) return Refusal{Error::messaging_entity_not_found};  // FWD-13
    if (message.stamp.hops >= options_.assumptions.max_hops) return Refusal{Error::argument};  // FWD-9
    if (!destination.takes_sends() && !is_dead_letter)
      return Refusal{Error::messaging_entity_disabled};  // FWD-12
    if (message.size > message_limit(destination)) return Refusal{Error::message_size_exceeded};
    return check_destination(destination, message);  // FWD-11, FWD-14
  }();

  const bool may_clear =
      refusal.error == Error::quota_exceeded || refusal.error == Error::messaging_entity_not_found;
  if (is_transient(refusal.error) || (is_dead_letter && may_clear)) {  // FWD-17, FWD-22
    if (std::ranges::find(source.waits_for, &destination) == source.waits_for.end()) {
      source.waits_for.push_back(&destination);
      destination.waiting_sources.push_back(&source);
      if (size_ >= limits_.namespace_size) short_of_room_.push_back(&destination);
    }
    return false;
  }
  withdraw(source, backlog_of(source, copy), copy);
  if (refusal && is_dead_letter) {  // FWD-23
    source.unforwardable.add(copy);
  } else if (refusal) {  // FWD-10, TX-9
    const auto [reason, description] = reason_for(refusal.error);
    dead_letter(source, copy, name_of(reason), description);
  } else {  // FWD-4, FWD-6
    const CopyRef original = remove_copy(source, copy, EventKind::forwarded, nullptr, destination.path);
    const MessageRef moved = stock_.derive(copy);
    ++moved->stamp.hops;
    if (is_dead_letter) moved->properties.set(Header::dead_letter_source, source.main->path);  // FWD-20
    accept(destination, *moved, partition, Route::forward);
  }
  return true;
}

}  // namespace brokersim
