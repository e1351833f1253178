#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "models/broker/sessions.hpp"

namespace brokersim {

/// Who asks, and with which rights. `Broker::caller` makes one with fewer than all.
struct Caller {
  const Client* client = nullptr;
  bool has_all_rights = true;
  std::vector<std::pair<Right, EntityId>> grants;  ///< `none` stands for the namespace
};

enum class Disposition : std::uint8_t { complete, abandon, defer, dead_letter, release };

struct Settlement {
  Disposition disposition = Disposition::complete;
  std::string reason;       ///< DLQ-5
  std::string description;  ///< DLQ-5
  Properties modified;      ///< LOCK-8
};

/// Operations that take effect together (TX-1, TX-2). The broker keeps nothing of a transaction until it
/// is committed, so dropping one rolls it back (TX-3).
struct Transaction {
  struct Send {
    EntityId to;
    Message message;
  };
  struct Settle {
    Delivery delivery;
    Settlement settlement;
  };
  struct Renew {
    Delivery delivery;
  };
  struct SetState {
    Source session;
    std::optional<SessionState> state;
  };
  using Operation = std::variant<Send, Settle, Renew, SetState>;

  bool cross_entity = true;       ///< TX-8
  EntityId via = EntityId::none;  ///< the first entity used; set it to stand for an earlier receive
  std::vector<Operation> operations;
  Time started = never;
  std::optional<std::uint8_t> partition;
};

/// A forward that is due. Whoever drives the broker decides when it happens.
struct DueForward {
  EntityId source = EntityId::none;
  EntityId destination = EntityId::none;
  CopyRef copy;  ///< what it is expected to move
};

/// News for receivers that wait.
struct Wakeup {
  EntityId entity = EntityId::none;
  Watcher watcher = Watcher::none;  ///< of the session concerned, if it is held
};

/// The work that a topic would have with a message.
struct Routing {
  std::int64_t copies = 0;
  std::int64_t rules = 0;
  std::int64_t sql_evaluations = 0;
  std::int64_t correlation_matches = 0;
};

}  // namespace brokersim
