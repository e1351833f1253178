// Receiving, fetching deferred messages, and peeking.
#include <algorithm>

#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

Session* held_session(const Source& source) {
  return source.session_lock.holds() ? source.session_lock.lock->session : nullptr;
}

}  // namespace

/// The checks that receives, peeks and session accepts share (STAT-6).
Refusal Broker::check_source(const Entity& entity, const Source& source, const Caller& caller) {
  if (const Refusal refusal = check_access(entity, Right::listen, caller)) return refusal;
  if (entity.forwards())
    return {Error::invalid_operation, "the entity forwards its messages (FWD-3, FWD-21)"};
  if (!entity.takes_receives()) {
    return {Error::messaging_entity_disabled, "the entity takes no receives (STAT-1, STAT-4)"};
  }
  if (source.session_lock.was_issued() && !source.session_lock.holds()) {
    return {Error::session_lock_lost, "the session's lock has gone (SESS-12)"};
  }
  return {};
}

Refusal Broker::check_receiver(const Entity& entity, const Source& source, const Caller& caller) {
  if (const Refusal refusal = check_source(entity, source, caller)) return refusal;
  if (entity.role == Role::topic)
    return {Error::invalid_operation, "a topic is read through its subscriptions"};
  if (entity.sessions && !source.session_lock.was_issued()) {
    return {Error::invalid_operation, "the entity is read through its sessions (SESS-3, DEF-12)"};
  }
  return {};
}

Refusal Broker::receive(const Source& source, ReceiveMode mode, const Caller& caller, Delivery& delivery) {
  Entity& entity = entity_of(source.entity);
  delivery.copy.reset();
  if (const Refusal refusal = check_receiver(entity, source, caller)) return refusal;
  touch(entity);
  Copy* copy = nullptr;
  if (Session* session = held_session(source)) {
    expire_session_if_due(entity, *session);
    if (session->backlog.empty() || !entity.is_up(session->partition)) return {};
    copy = &session->backlog.front();  // SESS-8, SESS-10
    withdraw(entity, session->backlog, *copy);
  } else {
    copy = next_available(entity);
    if (copy == nullptr) return {};
    withdraw(entity, backlog_of(entity, *copy), *copy);
  }
  deliver(entity, *copy, source, mode, caller, delivery);
  return {};
}

void Broker::deliver(Entity& entity, Copy& copy, const Source& source, ReceiveMode mode, const Caller& caller,
                     Delivery& delivery) {
  record(EventKind::delivered, entity, copy, caller.client);
  delivery = {.copy = &copy,
              .session_lock = source.session_lock,
              .delivery_count = std::int64_t{copy.failed_deliveries} + 1,
              .entity = entity.id,
              .state = copy.state};
  if (mode == ReceiveMode::receive_and_delete) {  // LOCK-4
    remove_copy(entity, copy, EventKind::taken, caller.client);
    return;
  }
  Session* session = held_session(source);
  Lock& lock = take_lock(entity, &copy, session, caller.client);
  delivery.lock = {&lock, lock.serial};
  delivery.locked_until = session != nullptr ? session->lock->until : lock.until;
}

// DEF-3 to DEF-6, DEF-11
Result<std::vector<Delivery>> Broker::receive_deferred(const Source& source,
                                                       std::span<const SequenceNumber> numbers,
                                                       ReceiveMode mode, const Caller& caller) {
  Entity& entity = entity_of(source.entity);
  if (const Refusal refusal = check_receiver(entity, source, caller)) return refusal;
  touch(entity);
  const Session* session = held_session(source);
  std::vector<Copy*> copies;
  for (const SequenceNumber number : numbers) {
    const auto found = entity.deferred.find(number);
    if (found == entity.deferred.end()) continue;
    Copy& copy = *found->second;
    if (session != nullptr && copy.message->session_id != session->id) continue;
    entity.deferred.erase(found);
    if (entity.expiry_of(copy) <= now()) {
      expire(entity, copy);
    } else {
      copies.push_back(&copy);
    }
  }
  if (copies.size() < numbers.size()) {
    for (Copy* copy : copies) entity.deferred.emplace(copy->sequence_number, copy);
    return Refusal{Error::message_not_found,
                   "the message is missing, locked, expired or not deferred (DEF-5, DEF-11)"};
  }
  std::vector<Delivery> deliveries;
  for (Copy* copy : copies) deliver(entity, *copy, source, mode, caller, deliveries.emplace_back());
  return deliveries;
}

// PEEK-1, PEEK-3, PEEK-5
Result<std::vector<Delivery>> Broker::peek(const Source& source, SequenceNumber from, std::size_t limit,
                                           const Caller& caller) {
  Entity& entity = entity_of(source.entity);
  if (const Refusal refusal = check_source(entity, source, caller)) return refusal;
  touch(entity);
  std::vector<Delivery> seen;
  const Session* session = held_session(source);
  const std::string_view* session_id = session != nullptr ? &session->id : nullptr;
  for (Copy* copy : index_by_number(entity).page(session_id, from, std::min<std::size_t>(limit, 250))) {
    seen.push_back(
        {.copy = copy, .delivery_count = copy->failed_deliveries, .entity = entity.id, .state = copy->state});
  }
  history_.record(
      {.kind = EventKind::peeked, .entity = entity.id, .client = caller.client, .amount = std::ssize(seen)});
  return seen;
}

std::size_t Broker::receivable(const Source& source) const {
  const Entity& entity = (*this)[source.entity];
  if (entity.forwards() || !entity.takes_receives()) return 0;
  if (source.session_lock.was_issued()) {
    const Session* session = held_session(source);
    return session != nullptr && entity.is_up(session->partition) ? session->backlog.size() : 0;
  }
  if (entity.sessions) return entity.sessions->offered();
  std::size_t count = 0;
  for (std::size_t partition = 0; partition < entity.partitions.size(); ++partition) {
    const std::size_t size = entity.partitions[partition].backlog.size();
    if (size > 0 && entity.is_up(partition)) count += size;
  }
  return count;
}

void Broker::count_waiting(EntityId id, std::int64_t change) {
  Entity& entity = entity_of(id);
  entity.waiting_receivers += change;
  if (entity.main->exists) touch(entity);
}

}  // namespace brokersim
