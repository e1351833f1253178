#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "analysis/html/page.hpp"
#include "analysis/reports/run_facts.hpp"
#include "models/base/enum_names.hpp"

namespace brokersim {

enum class Limit : std::uint8_t {
  none,
  units,
  credits,
  store,
  forwarding,
  consumers,
  session,
  link,
  cores,
  producer,
  quota,
  refusal,
  condition,
};
constexpr auto names(Limit /*unused*/) {
  return spelled("none", "units", "credits", "store", "forwarding", "consumers", "session", "link", "cores",
                 "producer", "quota", "refusal", "condition");
}

constexpr bool rests_on_cost_model(Limit limit) {
  return limit >= Limit::units && limit <= Limit::forwarding;
}

struct Bottleneck {
  Limit kind = Limit::none;
  std::string text;  ///< `the consumer workers, on orders`
};

/// The highest load that one scenario sustains.
struct SustainableLoad {
  std::optional<double> rate;         ///< messages a second, of all producers; nothing if no limit was found
  Bottleneck bottleneck;              ///< what gives way just above it
  std::optional<double> utilisation;  ///< of the units or credits, at that rate
  std::optional<double> monthly_cost;
  bool completes_nothing = false;
  std::vector<std::string> notes;  ///< whole sentences
};

struct VariantCapacity {
  std::string name;
  RunFacts facts;
  std::string currency;
  std::string prices_as_of;
  SustainableLoad load;
};

/// The rates with one cost changed in every variant.
struct CostChange {
  std::string cost;  ///< a key of `namespace.costs`
  double factor = 1;
  std::vector<std::optional<double>> rates;  ///< by variant
};

/// What `capacity` found.
struct CapacityStudy {
  std::vector<VariantCapacity> variants;
  std::optional<std::vector<CostChange>> sensitivity;  ///< if it was asked for

  /// The variants within 2% of the highest rate, which the search cannot tell apart. One that completes
  /// nothing loses to any that does.
  [[nodiscard]] std::vector<std::string> winners() const;
  [[nodiscard]] std::vector<std::string> winners(const CostChange& change) const;
};

void write_summary(Sheet& sheet, const CapacityStudy& study);
html::Page page_of(const CapacityStudy& study);
void write_json(std::ostream& out, const CapacityStudy& study);

}  // namespace brokersim
