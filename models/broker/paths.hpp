#pragma once

#include <string>
#include <string_view>

#include "models/broker/topology.hpp"

namespace brokersim {

// ENT-10
inline constexpr std::string_view dead_letter_suffix = "/$DeadLetterQueue";
inline constexpr std::string_view transfer_suffix = "/$Transfer";

/// As `short_path`, but it keeps a name whole that `is_entity`: a queue may be called `a/subscriptions/b`
/// (ENT-8).
std::string usual_path(std::string_view path, auto is_entity) {
  const std::string_view owner = path.substr(0, path.find("/$"));
  return is_entity(owner) ? std::string(owner) + short_path(path.substr(owner.size())) : short_path(path);
}

}  // namespace brokersim
