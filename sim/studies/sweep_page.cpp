#include "sim/studies/sweep_page.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/html/study_page.hpp"
#include "analysis/reports/digest.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

constexpr std::size_t most_curves = 8;
constexpr std::size_t most_places = 100;
constexpr std::size_t most_axes = 6;
constexpr std::size_t most_expectations = 10;

std::pair<double, double> range_of(const SweepResults& results, std::string_view metric) {
  std::pair range{HUGE_VAL, 0.0};
  for (const PointSummary& point : results.points) {
    if (const Interval* value = point.find(metric))
      range = {std::min(range.first, value->mean), std::max(range.second, value->mean)};
  }
  return range;
}

/// Names the effects that are large, and that stand out from the other keys' and from chance.
void write_verdict(html::StudyPage& page, const SweepResults& results) {
  std::multimap<double, std::string, std::greater<>> effects;
  for (const auto& [metric, ranked] : results.rankings) {
    const auto [least, most] = range_of(results, metric);
    page.add(html::Headline{metric, describe_mean(metric, least) + " to " + describe_mean(metric, most)});
    const Effect& effect = ranked.front();
    if (effect.swing < 0.05 * most || effect.share < 0.25) continue;
    const Axis& axis = results.grid.axes[effect.factor];
    effects.emplace(
        effect.share * effect.swing / most,
        fmt::format("With {} at {} rather than {}, {} is {} higher.", axis.key, axis.values[effect.highest],
                    axis.values[effect.lowest], metric, describe_mean(metric, effect.swing)));
  }
  for (const auto& [weight, text] : effects) page.item("Verdict", text);
  if (!effects.empty() && results.grid.axes.size() > 1)
    page.item("Verdict", "Each is a mean over the other keys.");
  if (effects.empty()) page.item("Verdict", "No single key has a clear effect on a headline metric.");
}

void write_trouble(html::StudyPage& page, const SweepResults& results) {
  std::size_t failed = 0;
  std::size_t cut_off = 0;
  std::map<std::string, std::size_t> unmet;
  for (const SweepRun& run : results.runs) {
    const std::optional<Measurement>& measurement = run.record.measurement;
    if (!measurement) {
      ++failed;
      continue;
    }
    if (measurement->unfinished) ++cut_off;
    for (const std::string& expectation : measurement->failed) ++unmet[expectation];
  }
  const auto report = [&](std::string_view label, std::size_t runs, const std::string& what) {
    if (runs > 0)
      page.item(label, fmt::format("{} of {} runs {}.", runs, results.runs.size(), what), Tone::bad);
  };
  report("Failed", failed, "gave no result; results.csv says why");
  report("Unfinished", cut_off, "were cut off with work pending, so their latency is understated");
  for (std::size_t count = 0; const auto& [expectation, runs] : unmet) {
    if (++count <= most_expectations) report("Expectation", runs, "did not meet " + expectation);
  }
}

/// A curve for each setting of the other keys. If they are too many, evenly spaced ones stand for them.
html::Section curves_over(const SweepResults& results, std::size_t factor) {
  const Grid& grid = results.grid;
  const Axis& axis = grid.axes[factor];
  const auto spaced = [](std::size_t count, std::size_t most) {
    std::vector<std::size_t> places(std::min(count, most));
    for (std::size_t i = 1; i < places.size(); ++i) places[i] = i * (count - 1) / (places.size() - 1);
    return places;
  };
  std::size_t stride = 1;  // between the points of one curve
  for (const Axis& later : std::span(grid.axes).subspan(factor + 1)) stride *= later.values.size();
  const std::size_t settings = grid.points() / axis.values.size();
  const std::vector<std::size_t> levels = spaced(axis.values.size(), most_places);
  std::vector<std::string> labels;
  labels.reserve(levels.size());
  for (const std::size_t level : levels) labels.push_back(axis.values[level]);

  html::Section section{"Over " + axis.key, "The values are evenly spaced, in the order given."};
  if (results.replications() > 1) section.lead += " Whiskers are 95% intervals.";
  if (settings > most_curves)
    section.lead += fmt::format(" Of the other keys' {} settings, {} are drawn.", settings, most_curves);
  if (axis.values.size() > most_places)
    section.lead += fmt::format(" Of its {} values, {} are drawn.", axis.values.size(), most_places);
  for (const Ranking& ranking : results.rankings) {
    html::Chart& chart =
        section.charts.emplace_back(html::chart_for(ranking.metric, html::Chart::Form::lines, labels));
    chart.axis = axis.key;
    for (const std::size_t setting : spaced(settings, most_curves)) {
      const std::size_t first = setting / stride * stride * axis.values.size() + setting % stride;
      html::Curve& curve = chart.curves.emplace_back();
      for (std::size_t other = 0; const std::string& value : grid.values(first)) {
        if (other != factor)
          curve.name += (curve.name.empty() ? "" : " ") + grid.axes[other].key + "=" + value;
        ++other;
      }
      if (curve.name.empty()) curve.name = ranking.metric;
      for (const std::size_t level : levels)
        html::extend(curve, results.points[first + level * stride].find(ranking.metric));
    }
  }
  return section;
}

}  // namespace

html::Page page_of(const SweepResults& results, const RunFacts& facts) {
  html::StudyPage page;
  page.line(facts.description, Tone::strong);
  page.line(fmt::format("{}, each with {}", counted(std::ssize(results.points), "point"),
                        counted(static_cast<std::int64_t>(results.replications()), "seed")));
  write_verdict(page, results);
  write_trouble(page, results);
  std::size_t drawn = 0;
  for (std::size_t factor = 0; factor < results.grid.axes.size(); ++factor) {
    if (results.grid.axes[factor].values.size() > 1 && ++drawn <= most_axes)
      page.add(curves_over(results, factor));
  }
  write_summary(page, results);
  if (drawn > most_axes) page.line(fmt::format("Only the first {} keys have charts.", most_axes));
  page.item("First point",
            "tier " + facts.tier + ", and the values below. Other points differ by the varied keys.",
            Tone::faint);
  page.assume(facts.assumptions);
  return std::move(page).finish();
}

}  // namespace brokersim
