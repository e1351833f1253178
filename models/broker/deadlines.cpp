// What happens because time passes. At one instant, entities go in the order of their ids: locks expire,
// then scheduled messages are activated, then an idle entity is deleted. Eager expiry comes last.
#include <algorithm>

#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

/// IDLE-2, IDLE-3, IDLE-5
bool is_in_use(const Entity& entity) {
  const auto used = [](const Entity* other) { return other != nullptr && is_in_use(*other); };
  return entity.waiting_receivers > 0 || entity.scheduled > 0 || used(entity.dead_letters) ||
         used(entity.transfers) || (entity.root && std::ranges::any_of(entity.root->subscriptions, used));
}

/// What has been held for long is no longer in the processor's cache. A copy is needed to find its message.
void prefetch_held(const Entity& entity) {
  auto next = entity.held.begin();
  if (next == entity.held.end()) return;
  const auto* message = reinterpret_cast<const char*>(next->second.copy->message);
  for (std::size_t line = 0; line < sizeof(StoredMessage); line += 64) __builtin_prefetch(message + line);
  if (++next != entity.held.end()) __builtin_prefetch(next->second.copy);
}

}  // namespace

void Broker::add_deadline(Entity& entity, Time deadline) {
  entity.deadline = deadline;
  deadlines_.emplace(deadline, entity.id);
  next_deadline_ = std::min(next_deadline_, deadline);
}

void Broker::apply_deadlines(Time time) {
  while (true) {
    const Time entity_due = deadlines_.empty() ? never : deadlines_.top().first;
    const Time expiry_due = eager_expiries_.empty() ? never : std::get<Time>(eager_expiries_.begin()->first);
    next_deadline_ = std::min(entity_due, expiry_due);
    if (next_deadline_ > time || next_deadline_ == never) return;
    history_.now = std::max(now(), next_deadline_);
    if (entity_due <= expiry_due) {
      Entity& entity = entity_of(deadlines_.top().second);
      deadlines_.pop();
      if (entity.deadline == entity_due) apply_due(entity);
    } else {
      Entity& entity = entity_of(std::get<EntityId>(eager_expiries_.begin()->first));
      Copy& copy = *eager_expiries_.begin()->second;
      if (entity.sessions) {
        Session& session = session_of(entity, copy.message->session_id);
        expire_session(entity, session);
        refresh(entity, session);
      } else {
        withdraw(entity, backlog_of(entity, copy), copy);
        expire(entity, copy);
      }
    }
  }
}

void Broker::apply_due(Entity& entity) {
  entity.deadline = never;
  while (!entity.locks.empty() && entity.locks.front().until <= now()) {  // LOCK-3
    Lock& lock = entity.locks.front();
    if (lock.session != nullptr) {
      end_session(lock, EventKind::session_lost, EventKind::lock_expired);  // SESS-13
    } else {
      end_lock(lock, EventKind::lock_expired, nullptr);
    }
  }
  while (!entity.held.empty() && entity.held.begin()->first.first <= now()) {  // SCH-3
    const Held held = entity.held.begin()->second;
    entity.held.erase(entity.held.begin());
    prefetch_held(entity);
    activate(entity, held);
  }
  Time next = never;
  if (entity.exists) {
    if (entity.options.auto_delete_on_idle != forever && is_in_use(entity)) entity.last_activity = now();
    next = later(entity.last_activity, entity.options.auto_delete_on_idle);
    if (next <= now()) return destroy(entity, nullptr);  // IDLE-1
  }
  if (!entity.locks.empty()) next = std::min(next, entity.locks.front().until);
  if (!entity.held.empty()) next = std::min(next, entity.held.begin()->first.first);
  arm(entity, next);
}

void Broker::run_until(Time time) {
  finish_forwarding();
  while (next_deadline_ <= time && next_deadline_ != never) {
    advance(next_deadline_);
    finish_forwarding();
  }
  advance(time);
}

bool Broker::has_work(Time horizon) const {
  return copies_on_their_way_ > 0 || has_due_forward() ||
         (!eager_expiries_.empty() && std::get<Time>(eager_expiries_.begin()->first) <= horizon);
}

}  // namespace brokersim
