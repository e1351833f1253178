#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "analysis/html/page.hpp"
#include "analysis/reports/run_facts.hpp"
#include "analysis/statistics/interval.hpp"

namespace brokersim {

/// One metric of one variant, over the seeds on which it had something to measure.
struct ComparedMetric {
  std::string name;  ///< a metric, a part of one, `utilisation` or `monthly_cost`
  Interval value;
  std::optional<Interval> difference;  ///< from the first variant, seed by seed

  /// Whether the difference's interval leaves out zero. One seed cannot tell.
  [[nodiscard]] bool is_significant() const;
};

struct ComparedExpectation {
  std::string text;
  std::size_t passed = 0;  ///< on this many seeds
};

struct ComparedVariant {
  std::string name;
  RunFacts facts;
  std::string currency;
  std::string prices_as_of;
  std::vector<ComparedMetric> metrics;
  std::vector<ComparedExpectation> expectations;
  std::size_t unfinished = 0;  ///< runs
  bool is_random = true;       ///< false if every seed gave the same history

  /// Null if there was nothing to measure.
  [[nodiscard]] const ComparedMetric* find(std::string_view metric) const;
};

/// What `compare` found. The first variant is the baseline.
struct ComparisonStudy {
  std::uint64_t first_seed = 1;
  std::size_t replications = 1;
  std::vector<ComparedVariant> variants;
};

void write_summary(Sheet& sheet, const ComparisonStudy& study);
html::Page page_of(const ComparisonStudy& study);
void write_json(std::ostream& out, const ComparisonStudy& study);

}  // namespace brokersim
