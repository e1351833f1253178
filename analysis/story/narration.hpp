#pragma once

#include <string>

#include "models/history/history.hpp"

namespace brokersim {

/// What an event does not say for itself.
struct Circumstances {
  const Client* holder = nullptr;  ///< who last received the copy
  /// `session_closed` or `session_lost`, if that has just happened at the entity.
  EventKind session_end = EventKind::remaining;
};

/// What happened to a message, with the rule for it: "is locked by workers#1 ...". Empty if another event
/// tells it.
std::string narrate(const History& history, const Event& event, const Circumstances& circumstances);

}  // namespace brokersim
