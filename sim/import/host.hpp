#pragma once

#include "sim/import/entry.hpp"
#include "sim/import/json.hpp"

namespace brokersim::importing {

/// A consumer's keys, without those at the SDK's defaults.
struct ConsumerSettings {
  Entries plain;     ///< for an entity without sessions
  Entries sessions;  ///< for one with them
};

/// The settings of an Azure Functions app whose instances have so many cores.
ConsumerSettings read_host(const Json& host, std::int64_t cores, Notes& notes);

}  // namespace brokersim::importing
