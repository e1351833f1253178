#include "sim/engine/run.hpp"

namespace brokersim {

RunOutcome RunOutcome::require_balance() && {
  if (results.balances()) return std::move(*this);
  const Imbalance& first = results.imbalances.front();
  throw CannotFinish("the account of " + results[first.entity].facts.path +
                     " does not balance, which is a fault of the simulator: " + first.what);
}

Run::Run(const Scenario& scenario, std::uint64_t skipped_violations)
    : scenario_(scenario),
      script_(scenario.script ? std::make_unique<ScriptRun>(scenario, skipped_violations) : nullptr),
      simulation_(scenario.script ? nullptr : std::make_unique<Simulation>(scenario, skipped_violations)) {}

RunOutcome Run::finish(const std::function<void(const Progress&)>& on_progress) {
  if (script_) {
    auto [results, verdicts] = script_->run();
    return {std::move(results), std::move(verdicts)};
  }
  RunOutcome outcome{simulation_->run(on_progress)};
  outcome.verdicts = judge(scenario_.expectations, outcome.results);
  return outcome;
}

}  // namespace brokersim
