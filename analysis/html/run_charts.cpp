#include "analysis/html/run_charts.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <span>

#include <fmt/core.h>

#include "analysis/wording.hpp"

namespace brokersim::html {
namespace {

using Points = std::span<const SeriesPoint>;

/// Rates over the series' own buckets are mostly noise.
constexpr std::size_t most_stretches = 100;

std::size_t points_per_stretch(Points points) {
  return std::bit_ceil((points.size() + most_stretches - 1) / most_stretches);
}

/// A value for each stretch of points, at its middle. The last stretch takes in what is left.
Curve curve_of(std::string name, Points points, const std::function<double(Points, double width)>& value_of) {
  Curve curve{std::move(name)};
  const std::size_t step = points_per_stretch(points);
  while (!points.empty()) {
    const Points stretch = points.first(points.size() < 2 * step ? points.size() : step);
    points = points.subspan(stretch.size());
    const double width =
        seconds(stretch.back().start - stretch.front().start) + seconds(stretch.back().width);
    curve.x.push_back(seconds(stretch.front().start) + width / 2);
    curve.y.push_back(value_of(stretch, width));
  }
  return curve;
}

Curve means_of(std::string name, Points points, auto read) {
  return curve_of(std::move(name), points, [&](Points stretch, double width) {
    double sum = 0;
    for (const SeriesPoint& point : stretch) sum += read(point) * seconds(point.width);
    return sum / width;
  });
}

Curve levels_of(std::string name, Points points, auto read) {
  return curve_of(std::move(name), points, [&](Points stretch, double /*width*/) {
    return static_cast<double>(read(std::ranges::max(stretch, {}, read)));
  });
}

double peak_of(const Curve& curve) { return std::ranges::max(curve.y); }

void add_unless_zero(Chart& chart, Curve curve) {
  if (shows_anything(curve)) chart.curves.push_back(std::move(curve));
}

std::vector<Chart> rate_charts(Points points) {
  const auto rate = [&](Counted counted) {
    return means_of(std::string(name_of(counted)), points,
                    [&](const SeriesPoint& point) { return point.per_second[index_of(counted)]; });
  };
  std::vector<Chart> charts{
      {.title = "Throughput", .scale = Scale::per_second, .curves = {rate(Counted::completed)}}};
  // Beside a wide fan-out, the producers' curve would lie on the axis.
  const Curve created = rate(Counted::created);
  if (peak_of(charts[0].curves[0]) > 20 * peak_of(created)) charts.push_back({"Load", Scale::per_second});
  charts.back().curves.push_back(created);
  add_unless_zero(charts.front(), rate(Counted::dead_lettered));
  add_unless_zero(charts.back(), rate(Counted::throttled));
  return charts;
}

Chart depth_chart(Points points) {
  Chart chart{"Depth, in messages"};
  for (const MessageState state : {MessageState::active, MessageState::deferred, MessageState::scheduled}) {
    Curve curve = levels_of(std::string(name_of(state)), points,
                            [&](const SeriesPoint& point) { return point.stock[state]; });
    if (chart.curves.empty() || shows_anything(curve)) chart.curves.push_back(std::move(curve));
  }
  add_unless_zero(chart, levels_of("in_dead_letter", points, std::mem_fn(&SeriesPoint::in_dead_letter)));
  return chart;
}

}  // namespace

Section time_section(const Recorder& recorder) {
  const std::vector<SeriesPoint> points = recorder.series.points();
  const Duration stretch = points.front().width * static_cast<std::int64_t>(points_per_stretch(points));
  Section section{.title = "Over time",
                  .lead = fmt::format("The whole namespace, in stretches of {}. Rates are means. Depth is "
                                      "the highest of a few readings, so it can miss a brief peak.",
                                      approximately(stretch)),
                  .charts = rate_charts(points)};
  section.charts.push_back(depth_chart(points));
  if (points.front().utilisation) {
    const auto read = [](const SeriesPoint& point) { return point.utilisation.value_or(0); };
    section.charts.push_back({.title = "Utilisation of the namespace, as modelled",
                              .scale = Scale::share,
                              .curves = {means_of("utilisation", points, read)}});
  }
  Chart handlers{"Handlers running"};
  add_unless_zero(handlers, means_of("handlers", points, std::mem_fn(&SeriesPoint::busy_handlers)));
  if (!handlers.curves.empty()) section.charts.push_back(handlers);

  Table timeline{"Events marked on the charts", {{"mark", "at", "event"}}};
  std::vector<double> marks;
  for (const auto& [time, text] : recorder.marks) {
    marks.push_back(seconds(time));
    timeline.rows.push_back({std::to_string(marks.size()), approximately(time.time_since_epoch()), text});
  }
  for (Chart& chart : section.charts) chart.marks = marks;
  if (!marks.empty()) section.tables.push_back(timeline);
  if (recorder.has_more_marks)
    section.remarks.emplace_back("Later events are not marked. --history has them all.");
  return section;
}

Section latency_section(const Histogram& latency) {
  Curve within{"processed"};
  for (int step = 0; step < 200; ++step) {
    const double percent = step / 2.0;
    within.x.push_back(seconds(latency.percentile(percent)));
    within.y.push_back(percent / 100);
  }
  Chart tail{
      .title = "Percentiles", .scale = Scale::seconds, .form = Chart::Form::bars, .curves = {{"latency"}}};
  for (const double percent : {50.0, 90.0, 95.0, 99.0, 99.9}) {
    tail.labels.push_back(fmt::format("p{}", percent));
    tail.curves[0].y.push_back(seconds(latency.percentile(percent)));
  }
  tail.labels.emplace_back("max");
  tail.curves[0].y.push_back(seconds(latency.max()));
  return {.title = "Latency",
          .lead = fmt::format(
              "From creation to the end of the first successful handler run, for {} after warm-up.",
              counted(latency.count(), "message")),
          .charts = {{.title = "Share processed within a time", .scale = Scale::share, .curves = {within}},
                     tail}};
}

}  // namespace brokersim::html
