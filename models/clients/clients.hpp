#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "models/clients/group.hpp"
#include "models/clients/producer.hpp"

namespace brokersim {

/// The producers and consumers of a run.
class Clients final : public Observer {
 public:
  /// `entities` are all that the run will have, including those it creates later. Producers stop at `end`.
  Clients(World& world, std::span<const ProducerSpec> producer_specs,
          std::span<const ConsumerSpec> consumer_specs, std::span<const EntityDescription> entities,
          Time end);

  std::vector<std::unique_ptr<Producer>> producers;
  std::vector<std::unique_ptr<Group>> groups;

  /// When the last producer stopped, or `never` until then.
  [[nodiscard]] Time producers_stopped_at() const { return stopped_at_; }
  /// Whether a request or a handler is under way, or a consumer has something left to do.
  bool has_work();
  [[nodiscard]] std::map<EntityId, Waits> waits() const;

  /// Passes events on to the stores of deferred messages.
  void record(const Event& event) override;

 private:
  Deferrals& deferrals_of(EntityId entity);
  void connect_deferrals(std::span<const EntityDescription> entities);
  void on_producer_stopped();

  World& world_;
  std::map<EntityId, std::unique_ptr<Deferrals>> deferrals_;
  std::vector<std::vector<Deferrals*>> listeners_;  ///< by entity
  std::size_t running_producers_;
  Time stopped_at_;
  std::size_t last_busy_ = 0;
};

}  // namespace brokersim
