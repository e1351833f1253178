#include "analysis/studies/comparison_study.hpp"

#include <array>
#include <cmath>
#include <map>

#include "analysis/reports/digest.hpp"
#include "analysis/studies/common.hpp"

namespace brokersim {
namespace {

using namespace studies;

struct Shown {
  std::string_view metric;
  bool even_if_zero = false;
};

constexpr std::array<Shown, 18> shown{{{"throughput", true},
                                       {"latency_mean", true},
                                       {"latency_p50", true},
                                       {"latency_p99", true},
                                       {"ordering_violations", true},
                                       {"dead_lettered", true},
                                       {"send_failed"},
                                       {"unrouted"},
                                       {"duplicates_dropped"},
                                       {"throttled"},
                                       {"lock_lost"},
                                       {"reprocessed"},
                                       {"expired"},
                                       {"lost"},
                                       {"active"},
                                       {"utilisation", true},
                                       {"billed_operations", true},
                                       {"monthly_cost", true}}};

std::string amount(std::string_view metric, double value) {
  return metric == "monthly_cost" ? money(value) : describe_mean(metric, value);
}

std::string with_margin(std::string_view metric, const Interval& interval) {
  const double margin = interval.half_width.value_or(0);
  return amount(metric, std::abs(interval.mean)) + (margin > 0 ? " ± " + amount(metric, margin) : "");
}

std::string difference_of(const ComparedMetric& metric, const ComparedMetric& baseline) {
  const Interval& difference = *metric.difference;
  if (difference.mean == 0 && difference.half_width.value_or(0) == 0) return "same";
  const bool is_rounding = std::abs(difference.mean) < 1e-9 * difference.half_width.value_or(0);
  const Interval rounded{is_rounding ? 0 : difference.mean, difference.half_width};
  const std::string text = (rounded.mean < 0 ? "-" : "+") + with_margin(metric.name, rounded);
  if (!difference.half_width) return text + " (one seed)";
  if (!metric.is_significant()) return text + " (not significant)";
  if (baseline.value.mean == 0) return text;
  return fmt::format("{} (x{:.3f})", text, metric.value.mean / baseline.value.mean);
}

/// The metrics that the table has a row for.
std::vector<std::string_view> rows_of(const ComparisonStudy& study) {
  std::vector<std::string_view> rows;
  for (const Shown& row : shown) {
    const auto has_it = [&](const ComparedVariant& variant) {
      const ComparedMetric* metric = variant.find(row.metric);
      return metric != nullptr && (row.even_if_zero || metric->value.mean != 0);
    };
    if (std::ranges::any_of(study.variants, has_it)) rows.push_back(row.metric);
  }
  return rows;
}

/// Two variants share a table with their difference. More get a second table.
void write_tables(Sheet& sheet, const ComparisonStudy& study) {
  const ComparedVariant& baseline = study.variants.front();
  std::vector<Sheet::Row> values{{""}};
  std::vector<Sheet::Row> differences{{"against " + baseline.name}};
  for (const ComparedVariant& variant : study.variants) {
    values.front().push_back(variant.name);
    if (&variant != &baseline) differences.front().push_back(variant.name);
  }
  const bool is_pair = study.variants.size() == 2;
  if (is_pair) values.front().emplace_back("difference");
  for (const std::string_view name : rows_of(study)) {
    values.push_back({std::string(name)});
    differences.push_back({std::string(name)});
    for (const ComparedVariant& variant : study.variants) {
      const ComparedMetric* metric = variant.find(name);
      values.back().push_back(metric != nullptr ? with_margin(name, metric->value) : "-");
      if (&variant == &baseline) continue;
      const bool is_paired = metric != nullptr && metric->difference;
      (is_pair ? values : differences)
          .back()
          .push_back(is_paired ? difference_of(*metric, *baseline.find(name)) : "-");
    }
  }
  sheet.table(values);
  if (study.variants.size() <= 2) return;
  sheet.line();
  sheet.table(differences);
}

std::string verdict_on(const ComparedVariant& variant, const ComparedVariant& baseline) {
  std::vector<std::string> lower;
  std::vector<std::string> higher;
  for (const Shown& row : shown) {
    const ComparedMetric* metric = variant.find(row.metric);
    if (metric != nullptr && metric->is_significant())
      (metric->difference->mean < 0 ? lower : higher).push_back(metric->name);
  }
  std::vector<std::string> clauses;
  if (!higher.empty()) clauses.push_back("higher " + absl::StrJoin(higher, ", "));
  if (!lower.empty()) clauses.push_back("lower " + absl::StrJoin(lower, ", "));
  return fmt::format("Against {}, {} has {}.", baseline.name, variant.name,
                     clauses.empty() ? "no significant difference" : absl::StrJoin(clauses, "; and "));
}

void write_verdict(Sheet& sheet, const ComparisonStudy& study) {
  if (study.variants.size() < 2) return;
  if (study.replications < 2)
    return sheet.item("Verdict", "One seed cannot tell a difference from chance. Raise --replications.");
  std::string_view label = "Verdict";
  bool throughput_ties = true;
  for (const ComparedVariant& variant : std::span(study.variants).subspan(1)) {
    sheet.item(std::exchange(label, {}), verdict_on(variant, study.variants.front()));
    const ComparedMetric* throughput = variant.find("throughput");
    throughput_ties &= throughput != nullptr && throughput->value.mean > 0 && !throughput->is_significant();
  }
  if (!throughput_ties) return;
  sheet.item("",
             "Throughput ties: either all variants keep up with their producers, or all have the same limit. "
             "`brokersim capacity` finds the most that each can take.");
}

void write_expectations(Sheet& sheet, const ComparisonStudy& study) {
  std::string_view label = "Expectations";
  for (const ComparedVariant& variant : study.variants) {
    std::vector<std::string> failures;
    for (const auto& [text, passed] : variant.expectations) {
      if (passed == study.replications) continue;
      failures.push_back(
          fmt::format("{} fails on {} of {} seeds", text, study.replications - passed, study.replications));
    }
    if (variant.expectations.empty()) continue;
    sheet.item(std::exchange(label, {}),
               variant.name + ": " + (failures.empty() ? "all hold" : absl::StrJoin(failures, "; ")),
               failures.empty() ? Tone::good : Tone::bad);
  }
}

html::Headline range_of(const ComparisonStudy& study, std::string_view name) {
  std::multimap<double, std::string> means;
  for (const ComparedVariant& variant : study.variants) {
    if (const ComparedMetric* metric = variant.find(name)) means.emplace(metric->value.mean, variant.name);
  }
  const std::string least = amount(name, means.begin()->first);
  const std::string most = amount(name, means.rbegin()->first);
  if (least == most) return {std::string(name), most};
  return {std::string(name), least + " to " + most, means.begin()->second + " to " + means.rbegin()->second};
}

}  // namespace

bool ComparedMetric::is_significant() const {
  return difference && difference->half_width && std::abs(difference->mean) > *difference->half_width;
}

const ComparedMetric* ComparedVariant::find(std::string_view metric) const {
  const auto found = std::ranges::find(metrics, metric, &ComparedMetric::name);
  return found != metrics.end() ? &*found : nullptr;
}

void write_summary(Sheet& sheet, const ComparisonStudy& study) {
  const std::string& description = study.variants.front().facts.description;
  if (!description.empty()) sheet.line(description, Tone::strong);
  if (study.replications == 1) {
    sheet.line(fmt::format("seed {}", study.first_seed));
  } else if (std::ranges::none_of(study.variants, &ComparedVariant::is_random)) {
    sheet.line("Every seed tried gave the same history, so these figures have no margin.");
  } else {
    sheet.line(fmt::format("Means over seeds {} to {}, with 95% intervals. Differences are paired by seed.",
                           study.first_seed, study.first_seed + study.replications - 1));
  }
  sheet.line();
  write_tables(sheet, study);
  sheet.line();
  const auto cut_off = [&](const ComparedVariant& variant) {
    return variant.unfinished == 0
               ? ""
               : fmt::format(
                     "{} of {} runs were cut off with work pending, so latency is understated. "
                     "Raise drain, or lower the load.",
                     variant.unfinished, study.replications);
  };
  write_by_variant(sheet, "Unfinished", study.variants, cut_off, Tone::bad);
  write_verdict(sheet, study);
  write_expectations(sheet, study);
  const bool has_costs = std::ranges::any_of(
      study.variants, [](const ComparedVariant& variant) { return variant.find("utilisation") != nullptr; });
  if (has_costs) sheet.item("Model", "Utilisation and the broker's share of latency rest on the cost model.");
  write_setting(sheet, study.variants, has_costs);
}

html::Page page_of(const ComparisonStudy& study) {
  html::StudyPage page;
  write_summary(page, study);
  if (study.variants.size() == 1)
    page.item("Verdict", "One variant ran, so there is nothing to compare it with.");
  html::Section bars{"Side by side", study.replications > 1 ? "Whiskers are 95% intervals." : ""};
  for (const std::string_view name : rows_of(study)) {
    if (std::ranges::count(spelled("throughput", "latency_p99", "ordering_violations", "dead_lettered"),
                           name) > 0)
      page.add(range_of(study, name));
    html::Chart chart = bars_for(name, study.variants);
    html::Curve& curve = chart.curves.front();
    for (const ComparedVariant& variant : study.variants) {
      const ComparedMetric* metric = variant.find(name);
      html::extend(curve, metric != nullptr ? &metric->value : nullptr);
    }
    if (html::shows_anything(curve)) bars.charts.push_back(std::move(chart));
  }
  page.add(std::move(bars));
  return std::move(page).finish();
}

void write_json(std::ostream& out, const ComparisonStudy& study) {
  Json variants = Json::object();
  for (const ComparedVariant& variant : study.variants) {
    Json json{{"metrics", Json::object()},        {"half_widths", Json::object()},
              {"differences", Json::object()},    {"expectations", Json::array()},
              {"unfinished", variant.unfinished}, {"random", variant.is_random}};
    for (const ComparedMetric& metric : variant.metrics) {
      json["metrics"][metric.name] = metric.value.mean;
      json["half_widths"][metric.name] = metric.value.half_width;
      if (!metric.difference) continue;
      json["differences"][metric.name] = {{"mean", metric.difference->mean},
                                          {"half_width", metric.difference->half_width},
                                          {"significant", metric.is_significant()}};
    }
    for (const auto& [text, passed] : variant.expectations) {
      json["expectations"].push_back(
          {{"expectation", text}, {"passed", passed == study.replications}, {"seeds_passed", passed}});
    }
    json.update(setting_of(variant));
    variants[variant.name] = std::move(json);
  }
  const Json document{{"format", 1},
                      {"seed", study.first_seed},
                      {"replications", study.replications},
                      {"baseline", study.variants.front().name},
                      {"variants", variants}};
  out << json_text(document, 2) << '\n';
}

}  // namespace brokersim
