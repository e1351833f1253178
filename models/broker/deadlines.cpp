// What happens because time passes. At one instant, entities go in the order of their ids: locks expire,
// then scheduled messages are activated, then an idle entity is deleted. Eager expiry comes last.
#include <algorithm>

#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

/// IDLE-2, IDLE-3, IDLE-5
bool is_in_use(const Entity& entity) {
  const auto used = [](const Entity* other) { return other != nullptr && is_in_use(*other); };
  return entity.waiting_receivers > 0 || !entity.scheduled.empty() || used(entity.dead_letters) ||
         used(entity.transfers) || (entity.root && std::ranges::any_of(entity.root->subscriptions, used));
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
    activate(entity, held);
  }
  if (entity.exists) {
    if (entity.options.auto_delete_on_idle != forever && is_in_use(entity)) entity.last_activity = now();
    const Time idle_at = later(entity.last_activity, entity.options.auto_delete_on_idle);
    if (idle_at <= now()) return destroy(entity, nullptr);  // IDLE-1
    arm(entity, idle_at);
  }
  if (!entity.locks.empty()) arm(entity, entity.locks.front().until);
  if (!entity.held.empty()) arm(entity, entity.held.begin()->first.first);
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
