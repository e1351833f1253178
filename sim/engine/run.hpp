#pragma once

#include "sim/engine/simulation.hpp"
#include "sim/script/script.hpp"

namespace brokersim {

struct RunOutcome {
  Results results;
  std::vector<Verdict> verdicts;

  /// Throws CannotFinish if the account does not balance.
  RunOutcome require_balance() &&;
};

/// One run of a scenario, timed or scripted. A process can have only one that is timed.
class Run {
 public:
  /// The results keep the ordering violations that follow the first `skipped_violations`.
  explicit Run(const Scenario& scenario, std::uint64_t skipped_violations = 0);

  /// For observers, which subscribe before `finish`.
  History& history() { return script_ ? script_->history() : simulation_->history(); }
  /// See `Simulation::capacity`.
  [[nodiscard]] double capacity() const { return script_ ? 0 : simulation_->capacity(); }

  RunOutcome finish(const std::function<void(const Progress&)>& on_progress = {});

 private:
  const Scenario& scenario_;
  std::unique_ptr<ScriptRun> script_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace brokersim
