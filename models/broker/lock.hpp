#pragma once

#include <boost/intrusive/list.hpp>

#include "models/broker/stock.hpp"

namespace brokersim {

struct Entity;
struct Session;

/// The lock on a copy or on a session. A copy in a session has one too, which never expires (SESS-9).
struct Lock : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  std::uint64_t serial = 0;  ///< 0 once it has gone
  Entity* entity = nullptr;
  Copy* copy = nullptr;
  Session* session = nullptr;
  const Client* holder = nullptr;
  Time until;
};
using LockList = boost::intrusive::list<Lock, boost::intrusive::constant_time_size<false>>;

struct LockToken {
  Lock* lock = nullptr;
  std::uint64_t serial = 0;

  [[nodiscard]] bool was_issued() const { return lock != nullptr; }
  [[nodiscard]] bool holds() const { return lock != nullptr && lock->serial == serial; }
};

/// A message as a receiver holds it. One that was peeked or taken by receive-and-delete has no lock.
struct Delivery {
  CopyRef copy;
  LockToken lock;
  LockToken session_lock;
  Time locked_until = never;
  std::int64_t delivery_count = 0;  ///< DC-1
  EntityId entity = EntityId::none;
  MessageState state = MessageState::active;

  [[nodiscard]] const Message& message() const { return *copy->message; }
};

/// What a receiver reads from: an entity, or a session of it that it has accepted.
struct Source {
  EntityId entity = EntityId::none;
  LockToken session_lock;
};

}  // namespace brokersim
