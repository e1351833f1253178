#pragma once

#include <memory>
#include <vector>

#include "analysis/results.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim {

struct ScriptOutcome {
  Results results;
  /// One for each step that expects or checks something, then the scenario's `expect`. A step that fails
  /// ends the script, so its verdict is the last. `text` is what was expected and `measured` what happened.
  std::vector<Verdict> verdicts;
};

/// One run of a scenario's script. It needs no engine, so a process can run any number.
class ScriptRun {
 public:
  /// The scenario must have a script, and outlive the run.
  explicit ScriptRun(const Scenario& scenario, std::uint64_t skipped_violations = 0);
  ~ScriptRun();

  /// For observers, which subscribe before the run.
  History& history();

  ScriptOutcome run();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace brokersim
