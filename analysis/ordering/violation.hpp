#pragma once

#include <cstdint>
#include <string>

#include "models/base/enum_names.hpp"
#include "models/base/ids.hpp"
#include "models/base/time.hpp"

namespace brokersim {

/// The first place where a message fell behind a later one of its category.
enum class Cause : std::uint8_t { send, schedule, forwarding, partition, redelivery, deferral, concurrency };
constexpr auto names(Cause /*unused*/) {
  return spelled("send", "schedule", "forwarding", "partition", "redelivery", "deferral", "concurrency");
}

/// A copy that was processed after a later message of its category, at the same entity.
struct Violation {
  Time time;
  EntityId entity = EntityId::none;
  std::string category;
  std::uint64_t index = 0;
  std::string message_id;
  std::uint64_t overtaken_by = 0;  ///< the highest index processed before it
  Cause cause = Cause::concurrency;
};

}  // namespace brokersim
