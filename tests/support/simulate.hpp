#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/program.hpp"

namespace brokersim::test {

/// Runs a command of the built program on a scenario that is given as text.
ProgramResult run_on(const std::string& command, const std::string& yaml,
                     const std::vector<std::string>& flags = {});

using HistoryRow = std::map<std::string, std::string>;

/// What `brokersim run` wrote.
struct Simulated {
  std::map<std::string, double> metrics;
  std::vector<HistoryRow> history;
  std::vector<std::string> findings;  ///< their kinds
  double simulated_time = 0;

  /// 0 for a breakdown that is left out.
  double operator[](const std::string& metric) const;
  /// One column of the history's rows with this event.
  [[nodiscard]] std::vector<std::string> column(const std::string& event, const std::string& name) const;
  [[nodiscard]] std::vector<double> times(const std::string& event) const;
};

/// The `index` of each of the history's rows with this event, run together: `1213`.
std::string indices(const Simulated& run, const std::string& event = "handler_started");

/// Throws unless the run ends with exit 0.
Simulated simulate(const std::string& yaml, const std::vector<std::string>& flags = {});
Simulated simulate_with_history(const std::string& yaml, const std::vector<std::string>& flags = {});

}  // namespace brokersim::test
