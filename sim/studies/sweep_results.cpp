#include "sim/studies/sweep_results.hpp"

#include <algorithm>
#include <fstream>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "analysis/metrics/metric.hpp"
#include "analysis/reports/csv.hpp"
#include "analysis/reports/digest.hpp"
#include "analysis/reports/json_text.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto headlines = spelled("throughput", "latency_mean", "latency_p99", "ordering_violations",
                                   "dead_lettered", "utilisation", "monthly_cost");

/// The same in every sweep, so reasons that a scenario makes up have no column of their own.
std::vector<std::string> measured_columns() {
  std::vector<std::string> names;
  for (const Metric& metric : metrics()) {
    names.emplace_back(metric.name);
    for (const std::string_view part : part_names(metric.breakdown))
      names.push_back(fmt::format("{}.{}", metric.name, part));
  }
  names.insert(names.end(), {"utilisation", "monthly_cost"});
  return names;
}

std::optional<double> reading(const SweepRun& run, std::string_view name) {
  return run.record.measurement ? run.record.measurement->find(name) : std::nullopt;
}

PointSummary summarise_point(std::span<const SweepRun> runs) {
  PointSummary point;
  std::set<std::string_view> names{"utilisation", "monthly_cost"};
  for (const SweepRun& run : runs) {
    if (!run.record.measurement) {
      ++point.failed_runs;
      continue;
    }
    for (const auto& metric : run.record.measurement->metrics) names.insert(metric.first);
    for (const std::string& expectation : run.record.measurement->failed)
      ++point.failed_expectations[expectation];
  }
  for (const std::string_view name : names) {
    std::vector<double> values;
    for (const SweepRun& run : runs) {
      if (const auto value = reading(run, name)) values.push_back(*value);
    }
    if (!values.empty()) point.metrics.emplace(name, mean_interval(values));
  }
  return point;
}

/// A negative number is no formula, and stays a number.
void append_value(std::string& row, const std::string& value) {
  double number = 0;
  if (absl::SimpleAtod(value, &number) && value.find_first_not_of("-.0123456789") == std::string::npos) {
    row += value;
  } else {
    append_text(row, value);
  }
}

Json json_of(const Grid& grid, std::size_t point) {
  Json values = Json::object();
  for (auto axis = grid.axes.begin(); const std::string& value : grid.values(point))
    values[axis++->key] = value;
  return values;
}

Json json_of(const Interval& interval) {
  return {{"mean", interval.mean}, {"half_width", interval.half_width}, {"count", interval.count}};
}

std::string cell_of(const PointSummary& point, std::string_view name) {
  const Interval* interval = point.find(name);
  if (interval == nullptr) return "-";
  return describe_mean(name, interval->mean) +
         (interval->half_width > 0 ? " ± " + describe_mean(name, *interval->half_width) : "");
}

std::string remarks_on(const PointSummary& point) {
  std::string text;
  const auto add = [&](bool holds, const char* remark) {
    if (holds) text += (text.empty() ? "" : ", ") + std::string(remark);
  };
  add(point.failed_runs > 0, "run failed");
  add(point.shows("unfinished"), "cut off");
  add(!point.failed_expectations.empty(), "expectation unmet");
  return text;
}

void write_points(Sheet& sheet, const SweepResults& results) {
  constexpr std::size_t most_rows = 100;
  std::vector<std::string_view> columns(headlines.begin(), headlines.end());
  std::erase_if(columns, [&](std::string_view name) {
    return name != headlines.front() &&
           std::ranges::none_of(results.points, [&](const PointSummary& point) { return point.shows(name); });
  });
  std::vector<Sheet::Row> rows(1);
  for (const Axis& axis : results.grid.axes) rows[0].push_back(axis.key);
  rows[0].insert(rows[0].end(), columns.begin(), columns.end());
  rows[0].emplace_back();
  for (std::size_t point = 0; point < std::min(results.points.size(), most_rows); ++point) {
    Sheet::Row& row = rows.emplace_back(results.grid.values(point));
    for (const std::string_view name : columns) row.push_back(cell_of(results.points[point], name));
    row.push_back(remarks_on(results.points[point]));
  }
  sheet.table(rows);
  if (results.points.size() > most_rows)
    sheet.line(fmt::format("and {} more points, which --json has", results.points.size() - most_rows));
}

void write_rankings(Sheet& sheet, const SweepResults& results) {
  std::vector<Sheet::Row> rows{{"What moves it most", "key", "by", "lowest at", "highest at", "variance"}};
  for (const auto& [metric, effects] : results.rankings) {
    for (const Effect& effect : effects) {
      const Axis& axis = results.grid.axes[effect.factor];
      if (effect.swing == 0) continue;
      rows.push_back({&effect == &effects.front() ? metric : "", axis.key,
                      describe_mean(metric, effect.swing), axis.values[effect.lowest],
                      axis.values[effect.highest], percent(effect.share)});
    }
  }
  if (rows.size() == 1) return;
  sheet.line();
  sheet.table(rows);
  sheet.line("Each key is averaged over the others. The rest of the variance is interaction and chance.",
             Tone::faint);
}

}  // namespace

const Interval* PointSummary::find(std::string_view metric) const {
  const auto found = metrics.find(metric);
  return found != metrics.end() ? &found->second : nullptr;
}

bool PointSummary::shows(std::string_view metric) const {
  const Interval* interval = find(metric);
  return interval != nullptr && interval->mean != 0;
}

SweepResults summarise(Grid grid, std::vector<SweepRun> runs) {
  SweepResults results{std::move(grid), std::move(runs)};
  results.points.resize(results.grid.points());
  const std::size_t seeds = results.replications();
  for (std::size_t point = 0; point < results.points.size(); ++point)
    results.points[point] = summarise_point(std::span(results.runs).subspan(point * seeds, seeds));
  for (const std::string_view name : headlines) {
    std::vector<Observation> observations;
    for (const SweepRun& run : results.runs) {
      if (const auto value = reading(run, name))
        observations.push_back({results.grid.levels(run.point), *value});
    }
    if (auto effects = main_effects(observations); !effects.empty())
      results.rankings.push_back({std::string(name), std::move(effects)});
  }
  return results;
}

void write_csv(std::ostream& out, const SweepResults& results) {
  const std::vector<std::string> measured = measured_columns();
  std::vector<std::string> columns{"seed"};
  columns.insert(columns.end(), measured.begin(), measured.end());
  columns.insert(columns.end(), {"failed_expectations", "fingerprint", "error"});
  std::string row;
  for (const Axis& axis : results.grid.axes) {
    // Only a param can be named like a column, and it has a second spelling.
    append_text(row, std::ranges::count(columns, axis.key) > 0 ? "params." + axis.key : axis.key);
    row += ',';
  }
  for (const std::string& name : columns) row += name + (&name == &columns.back() ? '\n' : ',');
  out << row;
  for (const SweepRun& run : results.runs) {
    row.clear();
    for (const std::string& value : results.grid.values(run.point)) {
      append_value(row, value);
      row += ',';
    }
    append_number(row, static_cast<std::uint64_t>(run.seed));
    for (const std::string& name : measured) {
      const std::optional<double> value = reading(run, name);
      row += value ? fmt::format(",{}", *value) : ",";
    }
    const std::optional<Measurement>& measurement = run.record.measurement;
    row += measurement ? fmt::format(",{},{:016x},", measurement->failed.size(), measurement->fingerprint)
                       : ",,,";
    append_text(row, run.record.error);
    out << row << '\n';
  }
}

bool is_sweep_csv(const std::filesystem::path& file) {
  std::string start(1 << 16, '\0');
  std::ifstream(file).getline(start.data(), std::ssize(start));
  return start.find("seed,created,sent,") != std::string::npos;
}

void write_json(std::ostream& out, const SweepResults& results) {
  const Grid& grid = results.grid;
  Json json{{"format", 1},
            {"keys", Json::object()},
            {"seeds", Json::array()},
            {"points", Json::array()},
            {"effects", Json::object()},
            {"failures", Json::array()}};
  for (const Axis& axis : grid.axes) json["keys"][axis.key] = axis.values;
  for (std::size_t point = 0; point < results.points.size(); ++point) {
    const PointSummary& summary = results.points[point];
    Json means = Json::object();
    for (const auto& [name, interval] : summary.metrics) means[name] = json_of(interval);
    json["points"].push_back({{"values", json_of(grid, point)},
                              {"metrics", std::move(means)},
                              {"failed_expectations", summary.failed_expectations},
                              {"failed_runs", summary.failed_runs}});
  }
  for (const auto& [metric, effects] : results.rankings) {
    for (const Effect& effect : effects) {
      const Axis& axis = grid.axes[effect.factor];
      json["effects"][metric].push_back({{"key", axis.key},
                                         {"swing", effect.swing},
                                         {"lowest", axis.values[effect.lowest]},
                                         {"highest", axis.values[effect.highest]},
                                         {"share", effect.share}});
    }
  }
  for (const SweepRun& run : results.runs) {
    const auto seed = static_cast<std::uint64_t>(run.seed);
    if (run.point == 0) json["seeds"].push_back(seed);
    if (run.record.measurement) continue;
    json["failures"].push_back(
        {{"values", json_of(grid, run.point)}, {"seed", seed}, {"error", run.record.error}});
  }
  out << json_text(json, 2) << '\n';
}

void write_summary(Sheet& sheet, const SweepResults& results) {
  write_points(sheet, results);
  sheet.line(results.replications() == 1
                 ? "One seed a point, so there is no error bar: add --replications."
                 : fmt::format("Means of {} seeds, with 95% confidence intervals where the seeds differ.",
                               results.replications()),
             Tone::faint);
  if (std::ranges::any_of(results.points,
                          [](const auto& point) { return point.metrics.contains("utilisation"); }))
    sheet.line("The namespace's capacity is a model, which namespace.costs sets.", Tone::faint);
  write_rankings(sheet, results);
}

}  // namespace brokersim
