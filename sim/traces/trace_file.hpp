#pragma once

#include <filesystem>
#include <optional>

#include "models/workload/distribution.hpp"
#include "models/workload/trace.hpp"

namespace brokersim {

struct TraceSpec {
  std::filesystem::path file;  ///< ready to open
  Location where;              ///< of the `trace` key
  std::optional<Formula> time;
  std::optional<Formula> category;
  std::optional<Formula> size;
  double speed = 1;
};

/// Reads the whole file once, so that a bad row or a missing column is BadInput before any run starts.
OpenTrace prepare_trace(const TraceSpec& spec);

}  // namespace brokersim
