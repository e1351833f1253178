#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/findings/finding.hpp"
#include "analysis/metrics/tally.hpp"
#include "analysis/ordering/violation.hpp"
#include "models/history/history.hpp"

namespace brokersim {

/// The part of a run that throughput and latency describe.
struct Window {
  Duration warmup{};
  std::optional<Duration> duration;
};

struct DeadLetter {
  Time time;
  EntityId entity = EntityId::none;  ///< the owner of the dead-letter queue
  std::string message_id;
  std::string reason;
};

/// A place where the account does not balance. It is a fault of the simulator, never of a scenario.
struct Imbalance {
  EntityId entity = EntityId::none;
  std::string what;
};

struct EntityResults {
  EntityFacts facts;
  std::shared_ptr<const Tally> tally;  ///< never null; idle entities share one
};

/// What a run came to. `analysis/metrics/metric.hpp` reads metrics from it.
struct Results {
  Duration simulated_time{};
  Duration measured_time{};  ///< the length of throughput's window
  bool unfinished = false;
  bool has_categories = false;  ///< whether any message made a claim on order
  /// Empty receives that the end cut short, in shares of one. They are not billed yet, but a month would be.
  double waits_under_way = 0;
  std::uint64_t fingerprint = 0;
  std::vector<EntityResults> entities;  ///< by id
  Tally elsewhere;                      ///< events that name no entity
  std::vector<Violation> first_violations;
  std::optional<DeadLetter> first_dead_letter;
  std::vector<Imbalance> imbalances;
  std::vector<Finding> findings;

  [[nodiscard]] const EntityResults& operator[](EntityId id) const { return entities[index_of(id)]; }
  [[nodiscard]] bool balances() const { return imbalances.empty(); }
};

}  // namespace brokersim
