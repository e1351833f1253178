// Locks, and the ways in which a message's lock ends.
#include "models/base/text.hpp"
#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

bool is_in_session(const Lock& lock) { return lock.copy != nullptr && lock.session != nullptr; }

LockList& list_of(const Lock& lock) {
  return is_in_session(lock) ? lock.session->unsettled : lock.entity->locks;
}

}  // namespace

Lock& Broker::take_lock(Entity& entity, Copy* copy, Session* session, const Client* holder) {
  Lock& lock = locks_.take();
  lock.serial = ++locks_taken_;
  lock.entity = &entity;
  lock.copy = copy;
  lock.session = session;
  lock.holder = holder;
  lock.until =
      is_in_session(lock) ? never : later(now(), entity.main->options.lock_duration);  // LOCK-3, DLQ-3
  list_of(lock).push_back(lock);
  arm(entity, lock.until);
  copies_on_their_way_ += copy != nullptr ? 1 : 0;
  return lock;
}

// LOCK-9, SESS-11
Time Broker::extend(Lock& lock) {
  LockList& locks = list_of(lock);
  locks.splice(locks.end(), locks, LockList::s_iterator_to(lock));
  return lock.until = later(now(), lock.entity->main->options.lock_duration);
}

void Broker::free_lock(Lock& lock) {
  list_of(lock).erase(LockList::s_iterator_to(lock));
  copies_on_their_way_ -= lock.copy != nullptr ? 1 : 0;
  lock.serial = 0;
  locks_.give_back(lock);
}

/// Ends the lock of a copy that is not being completed or dead-lettered.
void Broker::end_lock(Lock& lock, EventKind how, const Client* client) {
  Entity& entity = *lock.entity;
  Copy& copy = *lock.copy;
  Session* session = lock.session;
  record(how, entity, copy, client);
  free_lock(lock);
  if (how == EventKind::deferred) copy.state = MessageState::deferred;
  const bool counts = how != EventKind::lock_released && !entity.is_sub_queue();  // DC-2 to DC-5, DC-8
  if (counts) ++copy.failed_deliveries;

  if (copy.state == MessageState::active && entity.expiry_of(copy) <= now()) {  // TTL-6, TTL-7, DEF-10
    expire(entity, copy);
    if (session != nullptr) expire_session(entity, *session);
  } else if (counts && copy.failed_deliveries >= entity.options.max_delivery_count) {  // DC-6, DC-7
    dead_letter(entity, copy, name_of(SystemReason::max_delivery_count_exceeded));
  } else if (copy.state == MessageState::deferred) {  // DEF-2, DEF-7, DEF-8
    entity.deferred.emplace(copy.sequence_number, &copy);
  } else {
    make_available(entity, copy);
  }
}

Refusal Broker::check_lock(const Entity& entity, const Delivery& delivery, const Caller& caller) {
  if (!delivery.lock.was_issued())
    return {Error::invalid_operation, "the message was never locked (LOCK-5, DEF-1)"};
  if (const Refusal refusal = check_access(entity, Right::listen, caller)) return refusal;
  if (delivery.lock.holds()) return {};
  if (delivery.session_lock.was_issued() && !delivery.session_lock.holds()) {
    return {Error::session_lock_lost, "the session's lock has gone (SESS-12)"};
  }
  return {Error::message_lock_lost, "the lock has expired or was used (LOCK-10)"};
}

Refusal Broker::check_settlement(const Delivery& delivery, const Settlement& settlement,
                                 const Caller& caller) {
  const Entity& entity = entity_of(delivery.entity);
  if (const Refusal refusal = check_lock(entity, delivery, caller)) {
    if (refusal.error == Error::message_lock_lost || refusal.error == Error::session_lock_lost) {
      history_.record({.kind = EventKind::lock_lost,
                       .error = refusal.error,
                       .entity = entity.id,
                       .message = delivery.copy ? delivery.copy->message : nullptr,
                       .copy = delivery.copy.get(),
                       .client = caller.client,
                       .amount = delivery.delivery_count});
    }
    return refusal;
  }
  if (settlement.disposition != Disposition::dead_letter) return {};
  if (entity.is_sub_queue())
    return {Error::invalid_operation, "the message is a dead letter already (DLQ-4)"};
  if (characters(settlement.reason) > 4096 || characters(settlement.description) > 4096) {
    return {Error::argument, "the reason or description is longer than 4,096 characters (DLQ-5)"};
  }
  return {};
}

Refusal Broker::settle(const Delivery& delivery, const Settlement& settlement, const Caller& caller) {
  if (const Refusal refusal = check_settlement(delivery, settlement, caller)) return refusal;
  Lock& lock = *delivery.lock.lock;
  Entity& entity = *lock.entity;
  Copy& copy = *lock.copy;
  for (const auto& [name, value] : settlement.modified)
    stock_.unshare(copy).properties.set(name, value);  // LOCK-8
  switch (settlement.disposition) {
    case Disposition::complete:  // LOCK-6
      free_lock(lock);
      remove_copy(entity, copy, EventKind::completed, caller.client);
      break;
    case Disposition::dead_letter:
      free_lock(lock);
      dead_letter(entity, copy, settlement.reason, settlement.description, caller.client);
      break;
    case Disposition::abandon:
      end_lock(lock, EventKind::abandoned, caller.client);
      break;
    case Disposition::defer:
      end_lock(lock, EventKind::deferred, caller.client);
      break;
    case Disposition::release:
      end_lock(lock, EventKind::lock_released, caller.client);
      break;
  }
  return {};
}

Refusal Broker::check_renewal(const Delivery& delivery, const Caller& caller) {
  if (const Refusal refusal = check_lock(entity_of(delivery.entity), delivery, caller)) return refusal;
  if (is_in_session(*delivery.lock.lock))
    return {Error::invalid_operation, "only the session has a lock (SESS-9)"};
  return {};
}

Result<Time> Broker::renew(const Delivery& delivery, const Caller& caller) {
  if (const Refusal refusal = check_renewal(delivery, caller)) return refusal;
  Lock& lock = *delivery.lock.lock;
  record(EventKind::lock_renewed, *lock.entity, *lock.copy, caller.client);
  return extend(lock);
}

void Broker::drop_locks(EntityId id) {
  // Dropping a lock can dead-letter, which can add an entity.
  for (std::size_t i = 0; i < entities_.size(); ++i) {
    Entity& entity = *entities_[i];
    if (id == EntityId::none || id == entity.id || id == entity.top->id) drop_locks_of(entity);
  }
}

void Broker::drop_locks_of(Entity& entity) {
  while (!entity.locks.empty()) {
    Lock& lock = entity.locks.front();
    if (lock.session != nullptr) {
      end_session(lock, EventKind::session_lost, EventKind::lock_released);
    } else {
      end_lock(lock, EventKind::lock_released, nullptr);
    }
  }
  for (Entity* child : {entity.dead_letters, entity.transfers}) {
    if (child != nullptr) drop_locks_of(*child);
  }
}

}  // namespace brokersim
