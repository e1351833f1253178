#pragma once

#include <string>

#include "models/clients/clients.hpp"

namespace brokersim {

/// Ends a run whose backlog would exhaust the machine's memory, before the system kills it.
class MemoryGuard {
 public:
  MemoryGuard();

  /// Throws std::bad_alloc once the process has half of the memory that it could get.
  void check() const;

 private:
  Bytes limit_;
};

/// Says where most of a run's messages are.
std::string describe_backlog(const Broker& broker, const Clients& clients);

}  // namespace brokersim
