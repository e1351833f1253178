#pragma once

#include <filesystem>
#include <iosfwd>

#include "analysis/reports/terminal.hpp"
#include "analysis/statistics/interval.hpp"
#include "analysis/statistics/least_squares.hpp"
#include "sim/studies/sweep.hpp"

namespace brokersim {

struct PointSummary {
  std::size_t failed_runs = 0;
  /// Each metric and part that some run has, with `utilisation` and `monthly_cost`.
  std::map<std::string, Interval, std::less<>> metrics;
  std::map<std::string, std::size_t> failed_expectations;  ///< in how many runs

  /// Null if no run measured it.
  [[nodiscard]] const Interval* find(std::string_view metric) const;
  [[nodiscard]] bool shows(std::string_view metric) const;  ///< whether its mean is other than zero
};

/// What the varied keys do to a headline metric. A factor is an axis, and a level is one of its values.
struct Ranking {
  std::string metric;
  std::vector<Effect> effects;
};

struct SweepResults {
  Grid grid;
  std::vector<SweepRun> runs;  ///< in the order of results.csv
  std::vector<PointSummary> points;
  std::vector<Ranking> rankings;  ///< of the headline metrics that differ between runs

  [[nodiscard]] std::size_t replications() const { return runs.size() / points.size(); }
};

/// `runs` are all of the grid's.
SweepResults summarise(Grid grid, std::vector<SweepRun> runs);

void write_csv(std::ostream& out, const SweepResults& results);
/// Whether the file begins as `write_csv` begins one.
bool is_sweep_csv(const std::filesystem::path& file);

void write_json(std::ostream& out, const SweepResults& results);
void write_summary(Sheet& sheet, const SweepResults& results);

}  // namespace brokersim
