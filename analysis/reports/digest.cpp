#include "analysis/reports/digest.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/metrics/selector.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

/// Folds the entities whose tallies pass a test.
std::vector<LikeEntities> groups_where(const Results& results, auto wanted) {
  std::vector<EntityId> ids;
  for (std::uint32_t id = 0; id < results.entities.size(); ++id) {
    if (wanted(results.entities[id].facts, *results.entities[id].tally)) ids.push_back(EntityId{id});
  }
  return fold_alike(results, ids);
}

}  // namespace

double value_in(const Totals& totals, std::string_view metric) {
  return find_metric(metric)->read(totals).value_or(0);
}

std::string text_in(const Totals& totals, std::string_view metric) {
  const Metric& found = *find_metric(metric);
  const Reading reading = found.read(totals);
  return reading ? describe(*reading, found.unit) : "-";
}

std::string parts_in(const Totals& totals, std::string_view metric) {
  std::string list;
  for (const auto& [part, count] : find_metric(metric)->parts(totals))
    list += (list.empty() ? " (" : ", ") + part + " " + with_commas(count);
  return list.empty() ? "" : list + ")";
}

Readings readings_of(const Totals& totals, bool is_whole_run) {
  Readings readings;
  for (const Metric& metric : metrics()) {
    const Reading reading = metric.read(totals);
    if (!reading || (metric.scope == Scope::run && !is_whole_run)) continue;
    readings.emplace_back(metric.name, *reading);
    for (const auto& [part, count] : metric.parts(totals))
      readings.emplace_back(fmt::format("{}.{}", metric.name, part), count);
  }
  return readings;
}

std::string describe_mean(std::string_view name, double value) {
  if (name == "utilisation") return percent(value, 1);
  const Metric* metric = find_metric(name);
  const Unit unit = metric != nullptr ? metric->unit : Unit::count;
  return unit == Unit::count && value < 100 ? fmt::format("{:.3g}", value) : describe(value, unit);
}

std::string setting_of(const RunFacts& facts, const Results& results) {
  return fmt::format("{}tier {}, seed {}, {} simulated",
                     facts.variant.empty() ? "" : "variant " + facts.variant + ", ", facts.tier, facts.seed,
                     approximately(results.simulated_time));
}

std::vector<DeadLetterLine> dead_letters_by_reason(const Results& results) {
  const auto has_any = [](const EntityFacts&, const Tally& tally) { return tally[Count::dead_lettered] > 0; };
  std::vector<DeadLetterLine> lines;
  for (const LikeEntities& group : groups_where(results, has_any)) {
    for (const auto& [reason, count] : find_metric("dead_lettered")->parts(totals_of(results, group.members)))
      lines.push_back({count, group.label(), reason});
  }
  std::ranges::sort(lines, {}, [](const DeadLetterLine& line) {
    return std::tuple(-line.count, std::string_view(line.entity), std::string_view(line.reason));
  });
  return lines;
}

std::vector<LikeEntities> entities_worth_a_row(const Results& results) {
  return groups_where(results, [](const EntityFacts& facts, const Tally& tally) {
    return is_sub_queue(facts.role) ? tally[Count::deliveries] > 0 : facts.role != Role::topic;
  });
}

std::vector<std::vector<std::string>> entity_rows(const Results& results,
                                                  std::span<const LikeEntities> groups) {
  std::vector<Totals> totals;
  std::vector<std::vector<std::string>> rows{{"entity"}};
  for (const LikeEntities& group : groups) {
    totals.push_back(totals_of(results, group.members));
    rows.push_back({group.label()});
  }
  for (const std::string_view name : {"enqueued", "forwarded", "completed", "dead_lettered", "expired",
                                      "active", "deferred", "ordering_violations", "latency_p99"}) {
    if (std::ranges::all_of(totals, [&](const Totals& each) { return value_in(each, name) == 0; })) continue;
    rows[0].emplace_back(name);
    for (std::size_t i = 0; i < totals.size(); ++i) rows[i + 1].push_back(text_in(totals[i], name));
  }
  return rows;
}

}  // namespace brokersim
