// A copy's way into an entity and out of it, and the quota that it holds in between.
#include <algorithm>

#include "models/broker/broker.hpp"

namespace brokersim {

// SEQ-1, PART-5
SequenceNumber Broker::next_number(const Entity& entity, std::uint8_t partition) {
  return SequenceNumber{(std::uint64_t{partition} << 48U) + entity.partitions[partition].last_number + 1};
}

SequenceNumber Broker::take_number(Entity& entity, std::uint8_t partition) {
  const SequenceNumber number = next_number(entity, partition);
  ++entity.partitions[partition].last_number;
  return number;
}

// QUOTA-2, PART-2
bool Broker::is_full(const Entity& top, std::uint8_t partition) const {
  const Bytes size = options_.tier == Tier::premium ? top.root->size : top.partitions[partition].size;
  return size >= top.options.max_size || size_ >= limits_.namespace_size;
}

void Broker::charge(Entity& top, std::uint8_t partition, Bytes size) {
  top.partitions[partition].size += size;
  top.root->size += size;
  size_ += size;
  if (!top.waiting_sources.empty() && size < Bytes{}) resume_waiting_sources(top);
  if (!short_of_room_.empty() && size_ < limits_.namespace_size) {  // FWD-22
    for (Entity* destination : std::exchange(short_of_room_, {})) resume_waiting_sources(*destination);
  }
}

// QUOTA-3 to QUOTA-6. `copies` is 1 or -1.
void Broker::charge(Entity& top, const Message& message, std::int64_t copies) {
  std::int64_t counted = copies;
  if (message.size > 1_MB) {
    std::int64_t& stored = top.root->large_copies[message.stamp.arrival];
    if (stored == 0 || stored + copies == 0) counted += copies;
    if ((stored += copies) == 0) top.root->large_copies.erase(message.stamp.arrival);
  }
  charge(top, message.stamp.partition, message.size * counted);
}

/// The caller puts the new copy somewhere, or removes it.
Copy& Broker::store(Entity& entity, StoredMessage& message, SequenceNumber number, Route route,
                    std::uint32_t failed_deliveries) {
  Copy& copy = stock_.make_copy(entity.spare_copies, message, number, MessageState::active);
  copy.failed_deliveries = failed_deliveries;
  charge(*entity.top, message, 1);
  if (entity.number_index) entity.number_index->add(copy);
  history_.record(
      {.kind = EventKind::enqueued, .route = route, .entity = entity.id, .message = &message, .copy = &copy});
  return copy;
}

void Broker::enqueue(Entity& entity, StoredMessage& message, SequenceNumber number, Route route) {
  Copy& copy = store(entity, message, number, route);
  if (entity.sessions && message.session_id.empty()) {
    dead_letter(entity, copy, name_of(SystemReason::session_id_is_null), "Session id is null.");  // SESS-2
  } else {
    make_available(entity, copy);
  }
}

Backlog& Broker::backlog_of(Entity& entity, const Copy& copy) {
  return entity.partitions[entity.is_sub_queue() ? 0 : partition_of(copy.sequence_number)].backlog;
}

void Broker::make_available(Entity& entity, Copy& copy) {
  Session* session = entity.sessions ? &session_of(entity, copy.message->session_id) : nullptr;
  Backlog& backlog = session != nullptr ? session->backlog : backlog_of(entity, copy);
  const Time expiry = entity.expiry_of(copy);
  ++entity.available;
  if (options_.assumptions.expiry == Expiry::eager && expiry != never) {  // TTL-5
    backlog.add_removable(copy);
    eager_expiries_.emplace(std::tuple(expiry, entity.id, copy.sequence_number), &copy);
    next_deadline_ = std::min(next_deadline_, std::max(expiry, now()));
  } else {
    backlog.add(copy);
  }
  if (session != nullptr) {
    session->first_expiry = std::min(session->first_expiry, expiry);
    refresh(entity, *session);
  } else if (entity.forwards()) {
    announce_forward(entity, copy);
  } else if (entity.waiting_receivers > 0) {
    wakeups.emplace_back(entity.id);
  }
}

/// Undoes `make_available`.
void Broker::withdraw(Entity& entity, Backlog& backlog, Copy& copy) {
  --entity.available;
  backlog.remove(copy);
  if (!eager_expiries_.empty())
    eager_expiries_.erase({entity.expiry_of(copy), entity.id, copy.sequence_number});
}

/// The copy that a receive would take from an entity without sessions. Expired ones in its way go (TTL-5).
Copy* Broker::next_available(Entity& entity) {
  const std::size_t count = entity.partitions.size();
  std::size_t partition = entity.next_backlog;
  for (std::size_t tried = 0; tried < count; ++tried) {
    Backlog& backlog = entity.partitions[partition].backlog;
    const bool is_up = entity.is_up(partition);
    partition = partition + 1 == count ? 0 : partition + 1;
    while (is_up && !backlog.empty()) {
      Copy& copy = backlog.front();
      if (entity.expiry_of(copy) > now()) {
        entity.next_backlog = partition;
        return &copy;
      }
      withdraw(entity, backlog, copy);
      expire(entity, copy);
    }
  }
  return nullptr;
}

/// The copy must be in no backlog, lock or map. It is forgotten when the last reference goes.
CopyRef Broker::remove_copy(Entity& entity, Copy& copy, EventKind fate, const Client* client,
                            std::string_view detail) {
  record(fate, entity, copy, client, detail);
  copy.fate = fate;
  copy.left = entity.id;
  if (entity.number_index) entity.number_index->remove(copy);
  charge(*entity.top, *copy.message, -1);
  return {&copy, false};
}

// SEQ-3, QUOTA-7, DEF-9
void Broker::dead_letter(Entity& entity, Copy& copy, std::string_view reason, std::string_view description,
                         const Client* client) {
  const CopyRef original = remove_copy(entity, copy, EventKind::dead_lettered, client, reason);
  const MessageRef message = stock_.derive(copy);
  for (const auto& [header, text] : {std::pair(Header::dead_letter_reason, reason),
                                     std::pair(Header::dead_letter_error_description, description)}) {
    message->properties.remove(header);
    if (!text.empty()) message->properties.set(header, std::string(text));  // DLQ-5
  }
  Entity& dead_letters = sub_queue(entity, Role::dead_letter_queue);
  make_available(dead_letters, store(dead_letters, *message, copy.sequence_number, Route::dead_letter,
                                     copy.failed_deliveries));
}

// TTL-4
void Broker::expire(Entity& entity, Copy& copy) {
  if (entity.options.dead_lettering_on_message_expiration) {
    dead_letter(entity, copy, name_of(SystemReason::ttl_expired));
  } else {
    remove_copy(entity, copy, EventKind::expired);
  }
}

/// All of them, in any state, by number.
std::vector<Copy*> Broker::list_copies(const Entity& entity) {
  std::vector<Copy*> found;
  found.reserve(static_cast<std::size_t>(entity.available) + entity.deferred.size() + entity.held.size());
  const auto add_locked = [&](const LockList& locks) {
    for (const Lock& lock : locks) {
      if (lock.copy != nullptr) found.push_back(lock.copy);
    }
  };
  for (const auto& [number, copy] : entity.deferred) found.push_back(copy);
  for (const auto& [when, held] : entity.held) found.push_back(held.copy);
  if (entity.sessions) {
    for (const auto& [id, session] : entity.sessions->unordered()) {
      session.backlog.list(found);
      add_locked(session.unsettled);
    }
  } else {
    for (const Partition& partition : entity.partitions) partition.backlog.list(found);
    entity.unforwardable.list(found);
    add_locked(entity.locks);
  }
  const auto by_number = [](const Copy* copy) { return copy->sequence_number; };
  if (!std::ranges::is_sorted(found, {}, by_number)) std::ranges::sort(found, {}, by_number);
  return found;
}

const NumberIndex& Broker::index_by_number(Entity& entity) {
  if (!entity.number_index) {
    entity.number_index = std::make_unique<NumberIndex>(entity.sessions != nullptr);
    for (Copy* copy : list_copies(entity)) entity.number_index->add(*copy);
  }
  return *entity.number_index;
}

void Broker::take_census() {
  for (const auto& entity : entities_) {
    for (const Copy* copy : list_copies(*entity)) record(EventKind::remaining, *entity, *copy);
  }
}

}  // namespace brokersim
