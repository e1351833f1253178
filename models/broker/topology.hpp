#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/broker/options.hpp"
#include "models/history/history.hpp"

namespace brokersim {

/// A queue, topic or subscription to be created.
struct EntityDescription {
  Role role = Role::queue;
  std::string topic;  ///< of a subscription
  std::string name;
  EntityOptions options;
  std::vector<RuleOptions> rules = default_rules();  ///< of a subscription

  [[nodiscard]] std::string path() const { return role == Role::subscription ? topic + "/" + name : name; }
};

/// Why Azure would refuse a description.
struct Objection {
  Error error = Error::argument;
  std::string key;  ///< the property at fault, `rules.NAME` for a rule, or empty for the entity as a whole
  std::string cause;
  std::string remedy;
  std::size_t entity = 0;  ///< the description's place in its topology
};

/// Every objection to the namespace itself. The keys are `messaging_units` and `partitions`.
std::vector<Objection> check_namespace(const NamespaceOptions& options);

/// Every objection to creating these entities in an empty namespace. A topic comes before its
/// subscriptions; forwarding destinations may come anywhere.
std::vector<Objection> check_topology(const NamespaceOptions& options,
                                      std::span<const EntityDescription> entities);

/// The path without Azure's `/Subscriptions`, and with the usual spelling of its `$` parts (ENT-10).
std::string short_path(std::string_view path);

}  // namespace brokersim
