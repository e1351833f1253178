#include "models/clients/clients.hpp"

#include <set>

#include "models/broker/paths.hpp"

namespace brokersim {

Clients::Clients(World& world, std::span<const ProducerSpec> producer_specs,
                 std::span<const ConsumerSpec> consumer_specs, std::span<const EntityDescription> entities,
                 Time end)
    : world_(world),
      running_producers_(producer_specs.size()),
      stopped_at_(producer_specs.empty() ? Time() : never) {
  Broker& broker = world.service.broker;
  std::set<EntityId> with_sessions;
  for (const EntityDescription& entity : entities) {
    if (entity.options.requires_session) with_sessions.insert(broker.resolve(entity.path()));
  }
  for (const ConsumerSpec& spec : consumer_specs) {
    for (const std::string& path : spec.sources) {
      const EntityId entity = broker.resolve(path);
      if (spec.recover_deferred_every != forever) deferrals_of(entity);
      for (const HandlerEntry& entry : spec.handler) {
        if (entry.fetch_after) deferrals_of(entity);
        if (entry.wait_for) deferrals_of(entity).add_wait(*entry.wait_for);
      }
    }
  }
  for (const ConsumerSpec& spec : consumer_specs) {
    for (const std::string& path : spec.sources) {
      const EntityId entity = broker.resolve(path);
      Deferrals* deferrals = deferrals_.contains(entity) ? &deferrals_of(entity) : nullptr;
      groups.push_back(std::make_unique<Group>(world, spec, path, with_sessions.contains(entity), deferrals));
    }
  }
  for (const ProducerSpec& spec : producer_specs) {
    producers.push_back(
        std::make_unique<Producer>(world, spec, end, Action::of<&Clients::on_producer_stopped>(*this)));
  }
  if (!deferrals_.empty()) connect_deferrals(entities);
}

Deferrals& Clients::deferrals_of(EntityId entity) {
  std::unique_ptr<Deferrals>& deferrals = deferrals_[entity];
  if (!deferrals) deferrals = std::make_unique<Deferrals>(world_, entity);
  return *deferrals;
}

/// To wait for a predecessor, a store follows every entity from which a message can reach its own.
void Clients::connect_deferrals(std::span<const EntityDescription> entities) {
  Broker& broker = world_.service.broker;
  std::multimap<EntityId, EntityId> feeders;
  const auto link = [&](const std::string& from, const std::string& to) {
    if (!from.empty() && !to.empty()) feeders.emplace(broker.resolve(to), broker.resolve(from));
  };
  for (const EntityDescription& entity : entities) {
    const std::string path = entity.path();
    link(entity.topic, path);
    link(path, entity.options.forward_to);
    if (entity.role == Role::topic) continue;
    link(path, path + std::string(dead_letter_suffix));
    link(path + std::string(dead_letter_suffix), entity.options.forward_dead_lettered_messages_to);
  }
  for (const auto& group : groups) {
    const Entity& source = broker[group->entity];
    for (const HandlerEntry& entry : group->spec.handler) {
      for (const SendSpec& send : entry.send) {
        link(source.path, send.to);
        if (send.transaction) link(source.top->path + std::string(transfer_suffix), send.to);
      }
    }
  }

  listeners_.resize(world_.service.history.entities.size());
  for (const auto& [entity, deferrals] : deferrals_) {
    std::set<EntityId> reached{entity};
    for (std::vector<EntityId> pending{entity}; !pending.empty();) {
      const EntityId next = pending.back();
      pending.pop_back();
      listeners_[index_of(next)].push_back(deferrals.get());
      if (!deferrals->follows_predecessors()) break;
      for (auto [feeder, last] = feeders.equal_range(next); feeder != last; ++feeder) {
        if (reached.insert(feeder->second).second) pending.push_back(feeder->second);
      }
    }
  }
  world_.service.history.subscribe(*this);
}

void Clients::record(const Event& event) {
  if (index_of(event.entity) >= listeners_.size()) return;
  for (Deferrals* deferrals : listeners_[index_of(event.entity)]) deferrals->record(event);
}

void Clients::on_producer_stopped() {
  if (--running_producers_ == 0) stopped_at_ = world_.service.now();
}

std::map<EntityId, Waits> Clients::waits() const {
  std::map<EntityId, Waits> all;
  for (const auto& group : groups) {
    for (const auto& processor : group->processors) {
      for (const auto& receiver : processor->receivers) receiver->add_waits(all[group->entity]);
    }
  }
  return all;
}

bool Clients::has_work() {
  if (world_.calls_with_work > 0) return true;
  for (std::size_t left = groups.size(); left > 0; --left, last_busy_ = (last_busy_ + 1) % groups.size()) {
    if (groups[last_busy_]->has_work()) return true;
  }
  return false;
}

}  // namespace brokersim
