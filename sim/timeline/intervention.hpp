#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/broker/topology.hpp"
#include "models/clients/specs.hpp"

namespace brokersim {

class Broker;
struct Caller;

enum class Verb : std::uint8_t {
  // These act on the broker, so scripts have them too.
  update,
  create,
  remove,
  add_rule,
  remove_rule,
  drop_locks,
  slow_partition,
  partition_down,
  partition_up,
  // These need clients or capacity.
  manage,
  crash,
  hang,
  pause,
  resume,
  scale,
  disconnect,
  add_latency,
};
constexpr auto names(Verb /*unused*/) {
  return spelled("update", "create", "delete", "add_rule", "remove_rule", "drop_locks", "slow_partition",
                 "partition_down", "partition_up", "manage", "crash", "hang", "pause", "resume", "scale",
                 "disconnect", "add_latency");
}

constexpr bool acts_on_broker(Verb verb) { return verb < Verb::manage; }

/// Something that an operator or a fault does: an entry of the timeline, or a script's `do` step.
struct Intervention {
  static constexpr std::int64_t all_instances = 0;
  static constexpr std::int64_t random_instance = -1;

  Verb verb = Verb::drop_locks;
  Location where;

  std::optional<Duration> at;
  std::optional<Distribution> every;
  Duration until = forever;
  Duration lasting = forever;

  std::string entity;
  EntityDescription description;                             ///< create
  std::vector<std::function<void(EntityOptions&)>> changes;  ///< update
  RuleOptions rule;                                          ///< add_rule, remove_rule
  std::int64_t partition = 0;
  std::string partition_key;  ///< stands for the partition that it belongs to
  Duration delay{};           ///< slow_partition, add_latency

  std::string consumer;
  std::string producer;
  std::int64_t instance = all_instances;  ///< from 1
  std::int64_t count = 1;                 ///< manage, scale
  LinkLoss link = LinkLoss::dropped;
};

/// The partition that it names by number or by key.
std::size_t partition_meant(const Intervention& intervention, Broker& broker);

/// Carries out an intervention that `acts_on_broker`, and returns the broker's objections.
std::vector<Objection> apply(const Intervention& intervention, Broker& broker, const Caller& caller);

/// Ends a partition's slowness or outage.
void undo(const Intervention& intervention, Broker& broker);

}  // namespace brokersim
