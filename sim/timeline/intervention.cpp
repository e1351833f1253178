#include "sim/timeline/intervention.hpp"

#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

std::vector<Objection> change_health(const Intervention& intervention, Broker& broker, bool begins) {
  const EntityId id = broker.resolve(intervention.entity);
  const auto& partitions = broker[id].partitions;
  const std::size_t partition = partition_meant(intervention, broker);
  PartitionHealth health = partition < partitions.size() ? partitions[partition].health : PartitionHealth();
  if (intervention.verb != Verb::slow_partition) health.is_down = begins;
  if (intervention.verb != Verb::partition_down) health.delay = begins ? intervention.delay : 0s;
  return broker.set_health(id, partition, health);
}

}  // namespace

std::size_t partition_meant(const Intervention& intervention, Broker& broker) {
  if (intervention.partition_key.empty()) return static_cast<std::size_t>(intervention.partition);
  return partition_for(intervention.partition_key,
                       broker[broker.resolve(intervention.entity)].partitions.size());
}

std::vector<Objection> apply(const Intervention& intervention, Broker& broker, const Caller& caller) {
  const EntityId id = intervention.entity.empty() ? EntityId::none : broker.resolve(intervention.entity);
  switch (intervention.verb) {
    case Verb::update: {
      EntityOptions options = broker[id].options;
      for (const auto& change : intervention.changes) change(options);
      return broker.update(id, options, caller);
    }
    case Verb::create:
      return broker.create(intervention.description, caller);
    case Verb::remove:
      return broker.remove(id, caller);
    case Verb::add_rule:
      return broker.add_rule(id, intervention.rule, caller);
    case Verb::remove_rule:
      return broker.remove_rule(id, intervention.rule.name, caller);
    case Verb::drop_locks:
      broker.drop_locks(id);
      return {};
    default:
      return change_health(intervention, broker, intervention.verb != Verb::partition_up);
  }
}

void undo(const Intervention& intervention, Broker& broker) { change_health(intervention, broker, false); }

}  // namespace brokersim
