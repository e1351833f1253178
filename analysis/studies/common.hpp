// What the reports of `compare` and `capacity` share.
#pragma once

#include <algorithm>
#include <ostream>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "analysis/html/study_page.hpp"
#include "analysis/reports/json_text.hpp"
#include "analysis/reports/run_facts.hpp"
#include "analysis/reports/terminal.hpp"
#include "analysis/wording.hpp"

namespace brokersim::studies {

using Json = nlohmann::ordered_json;

inline std::string money(double amount) {
  return amount < 100 ? fmt::format("{:.2f}", amount) : with_commas(amount);
}

/// The keys that a variant has in either study.
template <class Variant>
Json setting_of(const Variant& variant) {
  Json assumptions = Json::object();
  for (const auto& [name, value] : variant.facts.assumptions) assumptions[name] = value;
  return {{"tier", variant.facts.tier},
          {"prices", {{"currency", variant.currency}, {"as_of", variant.prices_as_of}}},
          {"assumptions", assumptions}};
}

/// A chart with a place for each variant, and one curve to fill.
template <class Variant>
html::Chart bars_for(std::string_view metric, const std::vector<Variant>& variants) {
  html::Chart chart = html::chart_for(metric, html::Chart::Form::bars, {});
  for (const Variant& variant : variants) chart.labels.push_back(variant.name);
  chart.curves.push_back({std::string(metric)});
  return chart;
}

/// One item if `text_of` is the same for all variants, or else one for each that has any.
template <class Variant, class TextOf>
void write_by_variant(Sheet& sheet, std::string_view label, const std::vector<Variant>& variants,
                      TextOf text_of, Tone tone = Tone::faint) {
  const auto is_like_first = [&](const Variant& each) { return text_of(each) == text_of(variants.front()); };
  const bool alike = std::ranges::all_of(variants, is_like_first);
  for (const Variant& variant : variants) {
    if (const std::string text = text_of(variant); !text.empty())
      sheet.item(std::exchange(label, {}), alike ? text : variant.name + ": " + text, tone);
    if (alike) return;
  }
}

template <class Variant>
void write_setting(Sheet& sheet, const std::vector<Variant>& variants, bool has_costs) {
  write_by_variant(sheet, "Tier", variants, [](const Variant& variant) { return variant.facts.tier; });
  if (has_costs) {
    write_by_variant(sheet, "Prices", variants, [](const Variant& variant) {
      return fmt::format("{}, as of {}, for 730 hours at this load", variant.currency, variant.prices_as_of);
    });
  }
  const auto is_shared = [&](const Assumption& one) {
    return std::ranges::all_of(variants, [&](const Variant& variant) {
      return std::ranges::any_of(variant.facts.assumptions, [&](const Assumption& other) {
        return other.name == one.name && other.value == one.value;
      });
    });
  };
  for (const bool shared : {true, false}) {
    write_by_variant(sheet, shared ? "Assumed" : "", variants, [&](const Variant& variant) {
      std::vector<std::string> values;
      for (const Assumption& one : variant.facts.assumptions) {
        if (is_shared(one) == shared) values.push_back(one.name + "=" + one.value);
      }
      return absl::StrJoin(values, ", ");
    });
  }
}

}  // namespace brokersim::studies
