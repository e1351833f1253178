#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/import/notes.hpp"

namespace brokersim::importing {

struct Request {
  std::vector<std::string> files;       ///< each is recognised by its content
  std::vector<std::string> parameters;  ///< parameter files; later ones win
  std::optional<std::string> service_bus;
  std::optional<std::int64_t> cores;  ///< of a Functions instance
  bool starter = false;
};

/// A scenario that is known to load. Throws BadInput.
std::string import_files(const Request& request, Notes& notes);

}  // namespace brokersim::importing
