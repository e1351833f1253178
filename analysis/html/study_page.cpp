#include "analysis/html/study_page.hpp"

#include <limits>

#include "analysis/metrics/metric.hpp"

namespace brokersim::html {

void StudyPage::put_line(std::string_view text, Tone tone) {
  if (text.empty()) return;
  if (!results_.tables.empty()) {
    results_.remarks.emplace_back(text);
  } else {
    (tone == Tone::strong ? page_.title : page_.subtitle) = text;
  }
}

void StudyPage::put_item(std::string_view label, std::string_view text, Tone tone) {
  if (!label.empty()) label_ = label;
  if (label_ != "Verdict") {
    Section& section = tone == Tone::faint || label_ == "Model" ? assumptions_ : findings_;
    section.items.push_back({.label = label_, .tone = tone, .text = std::string(text)});
    page_.warns |= tone == Tone::bad;
  } else if (page_.verdict.empty()) {
    page_.verdict = text;
  } else {
    page_.reasons.emplace_back(text);
  }
}

Page StudyPage::finish() && {
  if (!findings_.items.empty()) page_.sections.push_back(std::move(findings_));
  page_.sections.insert(page_.sections.end(), charts_.begin(), charts_.end());
  page_.sections.push_back(std::move(results_));
  page_.sections.push_back(std::move(assumptions_));
  return std::move(page_);
}

Chart chart_for(std::string_view metric, Chart::Form form, std::vector<std::string> labels) {
  Chart chart{.title = std::string(metric), .form = form, .labels = std::move(labels)};
  if (metric == "utilisation") chart.scale = Scale::share;
  if (const Metric* known = find_metric(metric)) {
    if (known->unit == Unit::seconds) chart.scale = Scale::seconds;
    if (known->unit == Unit::per_second) chart.scale = Scale::per_second;
  }
  return chart;
}

void extend(Curve& curve, const Interval* interval) {
  curve.y.push_back(interval != nullptr ? interval->mean : std::numeric_limits<double>::quiet_NaN());
  curve.margin.push_back(interval != nullptr ? interval->half_width.value_or(0) : 0);
}

}  // namespace brokersim::html
