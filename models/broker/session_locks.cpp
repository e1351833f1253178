// Accepting, holding and losing sessions, and their state.
#include <algorithm>

#include "models/broker/broker.hpp"

namespace brokersim {

Session& Broker::session_of(Entity& entity, const std::string& id) {
  Session& session = entity.sessions->obtain(id);
  session.partition = partition_for(id, entity.partitions.size());
  return session;
}

/// Tells those who wait what the session can give them now. It may erase the session.
void Broker::refresh(Entity& entity, Session& session) {
  if (entity.waiting_receivers > 0 && !session.backlog.empty())
    wakeups.emplace_back(entity.id, session.watcher);
  entity.sessions->refresh(session, entity.is_up(session.partition));
}

// TTL-8
void Broker::expire_session(Entity& entity, Session& session) {
  while (!session.backlog.empty()) {
    Copy& copy = session.backlog.front();
    withdraw(entity, session.backlog, copy);
    expire(entity, copy);
  }
  session.first_expiry = never;
}

void Broker::expire_session_if_due(Entity& entity, Session& session) {
  if (session.first_expiry > now()) return;
  std::vector<Copy*> copies;
  session.backlog.list(copies);
  session.first_expiry = never;
  for (const Copy* copy : copies)
    session.first_expiry = std::min(session.first_expiry, entity.expiry_of(*copy));
  if (session.first_expiry <= now()) expire_session(entity, session);
}

// SESS-3 to SESS-7
Result<Source> Broker::accept_session(EntityId id, const std::string* session_id, const Caller& caller,
                                      Watcher watcher) {
  Entity& entity = entity_of(id);
  if (const Refusal refusal = check_source(entity, {}, caller)) return refusal;
  if (!entity.sessions)
    return Refusal{Error::invalid_operation, "the entity has no sessions (SESS-3, SESS-17)"};
  touch(entity);
  Session* session = session_id != nullptr ? &session_of(entity, *session_id) : nullptr;
  if (session != nullptr && session->lock != nullptr) {
    return Refusal{Error::session_cannot_be_locked, "another receiver holds the session (SESS-5)"};
  }
  while (session == nullptr) {
    if (entity.sessions->offered() == 0)
      return Refusal{Error::service_timeout, "no session is free (SESS-6)"};
    Session& next = entity.sessions->next();
    expire_session_if_due(entity, next);
    if (next.backlog.empty()) {
      refresh(entity, next);
    } else {
      session = &next;
    }
  }
  Lock& lock = take_lock(entity, nullptr, session, caller.client);
  session->lock = &lock;
  session->watcher = watcher;
  entity.sessions->refresh(*session, true);
  history_.record(
      {.kind = EventKind::session_accepted, .entity = id, .client = caller.client, .detail = session->id});
  return Source{id, {&lock, lock.serial}};
}

void Broker::end_session(Lock& lock, EventKind how, EventKind messages_end) {
  Entity& entity = *lock.entity;
  Session& session = *lock.session;
  history_.record({.kind = how, .entity = entity.id, .client = lock.holder, .detail = session.id});
  const bool has_expired = std::ranges::any_of(session.unsettled, [&](const Lock& held) {
    return held.copy->state == MessageState::active && entity.expiry_of(*held.copy) <= now();
  });
  while (!session.unsettled.empty()) end_lock(session.unsettled.front(), messages_end, nullptr);
  if (has_expired) expire_session(entity, session);  // TTL-8, for those that returned after the expired one
  free_lock(lock);
  if (session.watcher != Watcher::none) wakeups.emplace_back(entity.id, session.watcher);
  session.lock = nullptr;
  session.watcher = Watcher::none;
  refresh(entity, session);
}

// SESS-14
void Broker::close_session(const Source& session) {
  if (session.session_lock.holds()) {
    end_session(*session.session_lock.lock, EventKind::session_closed, EventKind::lock_released);
  }
}

Refusal Broker::check_session(const Source& session, const Caller& caller) {
  if (const Refusal refusal = check_access(entity_of(session.entity), Right::listen, caller)) return refusal;
  if (!session.session_lock.holds())
    return {Error::session_lock_lost, "the session's lock has gone (SESS-12)"};
  return {};
}

Result<Time> Broker::renew_session(const Source& session, const Caller& caller) {
  if (const Refusal refusal = check_session(session, caller)) return refusal;
  history_.record({.kind = EventKind::request,
                   .entity = session.entity,
                   .client = caller.client,
                   .detail = "renew_session"});
  return extend(*session.session_lock.lock);
}

Result<std::optional<SessionState>> Broker::get_state(const Source& session, const Caller& caller) {
  if (const Refusal refusal = check_session(session, caller)) return refusal;
  history_.record(
      {.kind = EventKind::request, .entity = session.entity, .client = caller.client, .detail = "get_state"});
  const auto& state = session.session_lock.lock->session->state;
  return state ? std::optional(*state) : std::nullopt;
}

// SESS-16, QUOTA-3, ENT-3
Refusal Broker::check_state(const Source& session, const std::optional<SessionState>& state,
                            const Caller& caller) {
  if (const Refusal refusal = check_session(session, caller)) return refusal;
  if (!state) return {};
  const Entity& entity = entity_of(session.entity);
  const Session& held = *session.session_lock.lock->session;
  if (state->size > limits_.session_state)
    return {Error::message_size_exceeded, "the state is too large (SESS-16)"};
  if (!held.state && entity.sessions->states >= Limits::session_states_per_entity) {
    return {Error::quota_exceeded, "the entity has too many session states (ENT-3)"};
  }
  if (state->size > (held.state ? held.state->size : Bytes{}) && is_full(*entity.top, held.partition)) {
    return {Error::quota_exceeded, "the queue or topic is full (QUOTA-3)"};
  }
  return {};
}

Refusal Broker::set_state(const Source& session, const std::optional<SessionState>& state,
                          const Caller& caller) {
  if (const Refusal refusal = check_state(session, state, caller)) return refusal;
  write_state(session, state, caller);
  return {};
}

void Broker::write_state(const Source& session, const std::optional<SessionState>& state,
                         const Caller& caller) {
  history_.record(
      {.kind = EventKind::request, .entity = session.entity, .client = caller.client, .detail = "set_state"});
  store_state(entity_of(session.entity), *session.session_lock.lock->session, state);
}

void Broker::store_state(Entity& entity, Session& session, const std::optional<SessionState>& state) {
  if (!state && !session.state) return;
  const Bytes growth = (state ? state->size : Bytes{}) - (session.state ? session.state->size : Bytes{});
  entity.sessions->states += (state ? 1 : 0) - (session.state ? 1 : 0);
  session.state = state ? std::make_unique<SessionState>(*state) : nullptr;
  charge(*entity.top, session.partition, growth);
  history_.record({.kind = EventKind::state_stored, .entity = entity.id, .amount = growth.count});
}

}  // namespace brokersim
