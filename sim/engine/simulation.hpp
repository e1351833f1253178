#pragma once

#include <functional>
#include <memory>

#include "analysis/results.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim {

struct Progress {
  Time now;
  std::optional<double> share;  ///< of the producers' work, where it can be told
};

/// One timed run of a scenario. SimGrid's clock cannot be reset, so a process can run only one.
class Simulation {
 public:
  explicit Simulation(const Scenario& scenario, std::uint64_t skipped_violations = 0);
  ~Simulation();

  /// For observers, which subscribe before the run.
  History& history();
  /// What the namespace can do in a second, in the unit of `worked` events; 0 for no limit.
  [[nodiscard]] double capacity() const;

  /// `on_progress` is called every few milliseconds. Throws CannotFinish, or BadInput for an expression.
  Results run(const std::function<void(const Progress&)>& on_progress = {});

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace brokersim
