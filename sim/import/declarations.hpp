#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "models/base/enum_names.hpp"
#include "sim/import/json.hpp"

namespace brokersim::importing {

enum class Resource : std::uint8_t { service_bus, queue, topic, subscription, rule };
constexpr auto names(Resource /*unused*/) {
  return spelled("namespace", "queue", "topic", "subscription", "rule");
}

/// A Service Bus resource as any file declares it, with its expressions worked out.
struct Declaration {
  Resource resource;
  /// From the namespace's down to its own. Braces mark the parts that are not known.
  std::vector<std::string> names;
  Location where;
  Json properties;
  Json sku;               ///< of a namespace
  bool existing = false;  ///< the file only refers to it
};

/// `parameters` holds the values that parameter files give.
std::vector<Declaration> read_templates(std::span<const Json> templates, const Json& parameters,
                                        Notes& notes);

std::vector<Declaration> read_emulator_config(const Json& config, Notes& notes);

}  // namespace brokersim::importing
