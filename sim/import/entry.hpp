#pragma once

#include <string>
#include <vector>

#include "models/base/failure.hpp"

namespace brokersim::importing {

/// A key of the printed scenario, with a value or with entries of its own.
struct Entry {
  std::string key;
  std::string value;  ///< as YAML
  Location where;     ///< of what it was made from
  std::vector<Entry> children;
  std::string comment;
};

using Entries = std::vector<Entry>;

/// YAML that the loader reads back as this text.
std::string yaml_text(const std::string& text);
/// The same, in quotes even where it could do without, so that it is never a number or a boolean.
std::string yaml_quoted(const std::string& text);

struct Printed {
  std::string yaml;
  std::vector<Location> origins;  ///< of each line
};

/// A top-level entry with nothing in it is left out.
Printed print(const Entries& entries);

}  // namespace brokersim::importing
