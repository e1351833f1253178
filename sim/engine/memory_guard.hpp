#pragma once

#include <functional>
#include <string>

#include "models/broker/broker.hpp"

namespace brokersim {

class Clients;

/// While it lives, a run that would exhaust memory ends its process with exit 3, before the system kills it.
/// That is when the run has half of the machine's memory, or is among the larger of a command's runs that
/// together have three quarters of it or pass `ulimit -m`, or when `new` fails.
class MemoryGuard {
 public:
  /// `describe` is called from within any allocation of the run, so it must only read.
  explicit MemoryGuard(std::function<std::string()> describe);
  MemoryGuard(const MemoryGuard&) = delete;
  MemoryGuard& operator=(const MemoryGuard&) = delete;
  ~MemoryGuard();
};

/// Says when it is, and where most of a run's messages are.
std::string describe_backlog(const Broker& broker, const Clients* clients);

}  // namespace brokersim
