#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/results.hpp"

namespace brokersim {

/// What metrics are read from: a whole run, or some of its entities.
struct Totals {
  Tally tally;
  Flow flow;  ///< the copies that throughput and latency describe
  Duration measured_time{};
  bool unfinished = false;
};

/// The whole run, end to end: copies that a handler passed on are left out of `flow`.
Totals totals_of(const Results& results);

/// Exactly these entities.
Totals totals_of(const Results& results, std::span<const EntityId> entities);

enum class Unit : std::uint8_t { count, per_second, seconds };
enum class Breakdown : std::uint8_t { none, error, loss, reason, cause, billed };

/// What a metric can be asked of.
enum class Scope : std::uint8_t {
  entity,
  category,  ///< any entity, where messages have categories
  owner,     ///< a queue, topic or subscription, but no sub-queue
  run,
};

/// Nothing where there is nothing to measure, such as a latency with no samples.
using Reading = std::optional<double>;

struct Metric {
  std::string_view name;
  std::string_view description;
  std::optional<Count> count;  ///< the counter that it is, or else
  Reading (*derive)(const Totals&) = nullptr;
  Unit unit = Unit::count;
  Breakdown breakdown = Breakdown::none;
  Scope scope = Scope::entity;

  [[nodiscard]] Reading read(const Totals& totals) const;

  /// The parts of its breakdown that are not zero, the largest first.
  [[nodiscard]] std::vector<std::pair<std::string, std::int64_t>> parts(const Totals& totals) const;
};

/// Every metric, in the order of reports.
std::span<const Metric> metrics();

/// Null for an unknown name.
const Metric* find_metric(std::string_view name);

/// The parts that a breakdown has in every scenario.
std::vector<std::string_view> part_names(Breakdown breakdown);

/// For people: `1,005`, `20/s`, `14.7 ms`.
std::string describe(double value, Unit unit);

}  // namespace brokersim
