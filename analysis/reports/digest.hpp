// What more than one report says.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/metrics/metric.hpp"
#include "analysis/reports/folding.hpp"
#include "analysis/reports/run_facts.hpp"

namespace brokersim {

/// 0 if there is nothing to measure.
double value_in(const Totals& totals, std::string_view metric);
/// `14.7 ms`, or `-`.
std::string text_in(const Totals& totals, std::string_view metric);
/// ` (concurrency 40, send 2)`, or nothing.
std::string parts_in(const Totals& totals, std::string_view metric);

/// Each metric that has a value, followed by its parts that are not zero, such as `lost.expired`.
using Readings = std::vector<std::pair<std::string, double>>;
Readings readings_of(const Totals& totals, bool is_whole_run);

/// A mean of a metric, `utilisation` or `monthly_cost`. A small count keeps its fraction.
std::string describe_mean(std::string_view name, double value);

/// `variant sessions, tier ideal, seed 1, 5 min simulated`
std::string setting_of(const RunFacts& facts, const Results& results);

struct DeadLetterLine {
  std::int64_t count = 0;
  std::string entity;  ///< like ones are folded
  std::string reason;
};

/// The largest comes first.
std::vector<DeadLetterLine> dead_letters_by_reason(const Results& results);

/// Queues and subscriptions, and the sub-queues that were read.
std::vector<LikeEntities> entities_worth_a_row(const Results& results);

/// A heading and a row for each group, without the columns that are all zero.
std::vector<std::vector<std::string>> entity_rows(const Results& results,
                                                  std::span<const LikeEntities> groups);

}  // namespace brokersim
