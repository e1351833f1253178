#pragma once

#include <memory>

#include "models/base/bytes.hpp"
#include "models/service/calendar.hpp"

namespace brokersim {

enum class Direction : std::uint8_t { to_broker, from_broker };

/// One connection's share of a network. It carries one transfer at a time in each direction, as TCP does.
class Wire {
 public:
  virtual ~Wire() = default;
  virtual void carry(Direction direction, Bytes size, Action done) = 0;
  [[nodiscard]] virtual Duration latency(Direction direction) const = 0;
};

/// A machine that clients run on. The engine provides it.
class Host {
 public:
  enum class Execution : std::uint64_t { none };

  virtual ~Host() = default;
  /// Null if the broker is reached without a link.
  virtual std::unique_ptr<Wire> connect() = 0;
  /// Uses `time` of one core, sharing the cores with all else that runs.
  virtual Execution execute(Duration time, Action done) = 0;
  virtual void cancel(Execution execution) = 0;
};

}  // namespace brokersim
