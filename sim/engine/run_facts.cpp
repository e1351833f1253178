#include "sim/engine/run_facts.hpp"

#include <fmt/core.h>

#include "sim/scenario/keys.hpp"

namespace brokersim {

RunFacts facts_of(const Scenario& scenario) {
  const NamespaceOptions& service_bus = scenario.service_bus;
  RunFacts facts{.seed = static_cast<std::uint64_t>(service_bus.seed),
                 .variant = scenario.variant,
                 .description = scenario.description,
                 .tier = std::string(name_of(service_bus.tier))};
  if (service_bus.tier == Tier::premium) {
    facts.tier += fmt::format(", {} messaging unit{}", service_bus.messaging_units,
                              service_bus.messaging_units > 1 ? "s" : "");
  }
  for (const auto& [name, value] : loading::assumed_values(scenario))
    facts.assumptions.push_back({name, value});
  return facts;
}

}  // namespace brokersim
