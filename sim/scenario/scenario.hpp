#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/metrics/expectation.hpp"
#include "models/broker/topology.hpp"
#include "models/clients/specs.hpp"
#include "models/service/costs.hpp"
#include "models/workload/family.hpp"

namespace brokersim {

/// A scenario that has been expanded and checked. Every path in it is a declared entity's own spelling.
struct Scenario {
  std::string file;
  std::string variant;  ///< empty for the file as it stands
  std::string description;
  std::optional<Duration> duration;
  Duration warmup{};
  Duration drain = 1h;
  Distribution latency;
  NamespaceOptions service_bus;  ///< the seed and the assumptions too
  Costs costs;
  std::vector<EntityDescription> entities;  ///< each topic before its subscriptions
  std::vector<FamilySpec> families;
  std::vector<ProducerSpec> producers;
  std::vector<ConsumerSpec> consumers;
  std::vector<Expectation> expectations;
};

}  // namespace brokersim
