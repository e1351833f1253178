#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/metrics/expectation.hpp"
#include "models/broker/topology.hpp"
#include "models/clients/specs.hpp"
#include "models/service/costs.hpp"
#include "models/service/prices.hpp"
#include "models/workload/family.hpp"
#include "sim/engine/platform_spec.hpp"
#include "sim/timeline/intervention.hpp"

namespace brokersim {

struct Script;

/// A scenario that has been expanded and checked. Every path in it is a declared entity's own spelling.
struct Scenario {
  std::string file;
  std::vector<std::string> other_files;  ///< that it reads: includes, traces and a platform
  std::string variant;                   ///< empty for the file as it stands
  std::string description;
  std::optional<Duration> duration;
  Duration warmup{};
  Duration drain = 1h;
  Distribution latency;
  NamespaceOptions service_bus;  ///< the seed and the assumptions too
  Costs costs;
  Prices prices;
  PlatformSpec platform;
  std::vector<EntityDescription> entities;        ///< each topic before its subscriptions
  std::vector<EntityDescription> later_entities;  ///< that only the timeline or the script creates
  std::vector<FamilySpec> families;
  std::vector<ProducerSpec> producers;
  std::vector<ConsumerSpec> consumers;
  std::vector<Intervention> timeline;
  std::shared_ptr<const Script> script;  ///< null in a timed scenario
  std::vector<Expectation> expectations;
};

}  // namespace brokersim
