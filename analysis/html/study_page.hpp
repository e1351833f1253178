#pragma once

#include "analysis/html/page.hpp"
#include "analysis/statistics/interval.hpp"

namespace brokersim::html {

/// The page of a study. The study writes its summary here as it would on a terminal, and adds charts. Items
/// labelled `Verdict` go to the top, and faint ones and `Model` to the assumptions.
class StudyPage final : public Sheet {
 public:
  void table(const std::vector<Row>& rows) override { results_.tables.push_back({"", rows}); }

  void add(Headline headline) { page_.headlines.push_back(std::move(headline)); }
  void assume(std::vector<Assumption> values) { assumptions_.values = std::move(values); }
  void add(Section section) {
    if (!section.charts.empty()) charts_.push_back(std::move(section));
  }

  [[nodiscard]] Page finish() &&;

 private:
  void put_line(std::string_view text, Tone tone) override;
  void put_item(std::string_view label, std::string_view text, Tone tone) override;

  Page page_;
  std::string label_;
  Section findings_{"Findings"};
  std::vector<Section> charts_;
  Section results_{"Results"};
  Section assumptions_{"Assumptions", std::string(simulation_caveat)};
};

/// A chart with no curves yet, for a metric, `utilisation` or `monthly_cost`.
Chart chart_for(std::string_view metric, Chart::Form form, std::vector<std::string> labels);

/// Adds a value with its interval, or a gap for null.
void extend(Curve& curve, const Interval* interval);

}  // namespace brokersim::html
