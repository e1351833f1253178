#include "analysis/studies/capacity_study.hpp"

#include <cmath>

#include "analysis/metrics/metric.hpp"
#include "analysis/studies/common.hpp"

namespace brokersim {
namespace {

using namespace studies;

std::string rate_text(std::optional<double> rate) {
  return rate ? describe(*rate, Unit::per_second) : "no limit";
}

std::string winners_text(const std::vector<std::string>& winners) {
  return (winners.size() > 1 ? "tie of " : "") + absl::StrJoin(winners, ", ");
}

bool can_win(const CapacityStudy& study, const VariantCapacity& variant) {
  const auto completes = [](const VariantCapacity& one) { return !one.load.completes_nothing; };
  return completes(variant) || std::ranges::none_of(study.variants, completes);
}

std::string verdict_of(const CapacityStudy& study) {
  const std::vector<std::string> winners = study.winners();
  if (winners.size() > 1) return absl::StrJoin(winners, " and ") + " tie, within the search's 2%.";
  std::vector<double> rates;
  for (const VariantCapacity& variant : study.variants) {
    if (can_win(study, variant)) rates.push_back(variant.load.rate.value_or(HUGE_VAL));
  }
  if (rates.size() == 1) return "Only " + winners.front() + " completes any message.";
  std::ranges::sort(rates, std::greater());
  const double lead = rates[0] / rates[1];
  return winners.front() + " sustains the most" +
         (std::isfinite(lead) ? fmt::format(", {:.2f} times as much as the next.", lead) : ".");
}

void write_rates(Sheet& sheet, const CapacityStudy& study, bool has_costs) {
  std::vector<Sheet::Row> rows{{"variant", "sustains", "limit"}};
  if (has_costs) rows.front().insert(rows.front().end(), {"utilisation", "monthly_cost"});
  for (const VariantCapacity& variant : study.variants) {
    const SustainableLoad& load = variant.load;
    rows.push_back({variant.name, rate_text(load.rate), std::string(name_of(load.bottleneck.kind))});
    if (!has_costs) continue;
    rows.back().push_back(load.utilisation ? percent(*load.utilisation, 1) : "-");
    rows.back().push_back(load.monthly_cost ? money(*load.monthly_cost) : "-");
  }
  sheet.table(rows);
}

void write_sensitivity(Sheet& sheet, const CapacityStudy& study) {
  if (study.sensitivity->empty()) return sheet.item("Sensitivity", "These runs use no cost of the model.");
  const bool has_rivals = study.variants.size() > 1;
  std::vector<Sheet::Row> rows{{"cost"}};
  for (const VariantCapacity& variant : study.variants) rows.front().push_back(variant.name);
  if (has_rivals) rows.front().emplace_back("winner");
  std::vector<std::string> upsets;
  for (const CostChange& change : *study.sensitivity) {
    rows.push_back({change.cost + (change.factor < 1 ? " halved" : " doubled")});
    for (const std::optional<double> rate : change.rates) rows.back().push_back(rate_text(rate));
    if (has_rivals) rows.back().push_back(winners_text(study.winners(change)));
    if (study.winners(change) != study.winners()) upsets.push_back(rows.back().front());
  }
  sheet.line();
  sheet.table(rows);
  sheet.line();
  if (!has_rivals) return;
  sheet.item("Sensitivity", upsets.empty() ? "The winner is the same when any one cost is halved or doubled."
                                           : "The winner changes with " + absl::StrJoin(upsets, ", ") + ".");
}

}  // namespace

std::vector<std::string> CapacityStudy::winners() const {
  CostChange none;
  for (const VariantCapacity& variant : variants) none.rates.push_back(variant.load.rate);
  return winners(none);
}

std::vector<std::string> CapacityStudy::winners(const CostChange& change) const {
  double best = 0;
  const auto rate_of = [&](std::size_t i) {
    return can_win(*this, variants[i]) ? change.rates[i].value_or(HUGE_VAL) : -1;
  };
  for (std::size_t i = 0; i < variants.size(); ++i) best = std::max(best, rate_of(i));
  std::vector<std::string> found;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (rate_of(i) * 1.02 >= best) found.push_back(variants[i].name);
  }
  return found;
}

void write_summary(Sheet& sheet, const CapacityStudy& study) {
  const std::vector<VariantCapacity>& variants = study.variants;
  if (const std::string& text = variants.front().facts.description; !text.empty())
    sheet.line(text, Tone::strong);
  sheet.line(
      "The highest rate, of all producers together, at which no send is refused and no backlog grows.");
  sheet.line();
  const bool has_costs = std::ranges::any_of(
      variants, [](const VariantCapacity& variant) { return variant.load.utilisation.has_value(); });
  write_rates(sheet, study, has_costs);
  sheet.line();
  if (variants.size() > 1) sheet.item("Verdict", verdict_of(study), Tone::strong);
  const auto bottleneck = [](const VariantCapacity& variant) { return variant.load.bottleneck.text; };
  write_by_variant(sheet, "Bottleneck", variants, bottleneck, Tone::plain);
  const auto notes = [](const VariantCapacity& variant) { return absl::StrJoin(variant.load.notes, " "); };
  write_by_variant(sheet, "Note", variants, notes, Tone::plain);
  const auto is_modelled = [](const auto& variant) {
    return rests_on_cost_model(variant.load.bottleneck.kind);
  };
  if (std::ranges::any_of(variants, is_modelled)) {
    sheet.item("Model", std::string("This answer rests on the cost model, and is no measurement of Azure.") +
                            (study.sensitivity ? "" : " --sensitivity halves and doubles each cost."));
  }
  if (study.sensitivity) write_sensitivity(sheet, study);
  write_setting(sheet, variants, has_costs);
}

html::Page page_of(const CapacityStudy& study) {
  html::StudyPage page;
  const std::vector<VariantCapacity>& variants = study.variants;
  if (const auto rate = variants.front().load.rate; variants.size() == 1)
    page.item("Verdict", rate ? "It sustains " + rate_text(rate) + "." : "The search found no limit.");
  write_summary(page, study);
  for (const VariantCapacity& variant : variants) {
    const SustainableLoad& load = variant.load;
    page.add(html::Headline{variant.name, rate_text(load.rate),
                            fmt::format("limit: {}", name_of(load.bottleneck.kind))});
  }
  html::Section bars{"Side by side"};
  for (const auto& [metric, title, value] :
       {std::tuple{"throughput", "Highest sustained rate", &SustainableLoad::rate},
        {"utilisation", "Utilisation at that rate", &SustainableLoad::utilisation},
        {"monthly_cost", "Monthly cost at that rate", &SustainableLoad::monthly_cost}}) {
    html::Chart chart = bars_for(metric, variants);
    html::Curve& curve = chart.curves.front();
    chart.title = curve.name = title;
    for (const VariantCapacity& variant : variants) curve.y.push_back((variant.load.*value).value_or(NAN));
    if (html::shows_anything(curve)) bars.charts.push_back(std::move(chart));
  }
  page.add(std::move(bars));
  return std::move(page).finish();
}

void write_json(std::ostream& out, const CapacityStudy& study) {
  Json document{{"format", 1}, {"variants", Json::object()}, {"winners", study.winners()}};
  for (const VariantCapacity& variant : study.variants) {
    const SustainableLoad& load = variant.load;
    Json json{{"rate", load.rate},
              {"bottleneck", load.bottleneck.text},
              {"limit", name_of(load.bottleneck.kind)},
              {"rests_on_cost_model", rests_on_cost_model(load.bottleneck.kind)},
              {"utilisation", load.utilisation},
              {"monthly_cost", load.monthly_cost},
              {"notes", load.notes},
              {"seed", variant.facts.seed}};
    json.update(setting_of(variant));
    document["variants"][variant.name] = std::move(json);
  }
  if (study.sensitivity) {
    Json& changes = document["sensitivity"] = Json::array();
    for (const CostChange& change : *study.sensitivity) {
      Json rates = Json::object();
      for (std::size_t i = 0; i < change.rates.size(); ++i) rates[study.variants[i].name] = change.rates[i];
      changes.push_back({{"cost", change.cost},
                         {"factor", change.factor},
                         {"rates", rates},
                         {"winners", study.winners(change)},
                         {"winner_changes", study.winners(change) != study.winners()}});
    }
  }
  out << json_text(document, 2) << '\n';
}

}  // namespace brokersim
