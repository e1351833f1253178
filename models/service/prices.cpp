#include "models/service/prices.hpp"

#include <algorithm>

namespace brokersim {

std::optional<double> monthly_cost(const Prices& prices, const NamespaceOptions& service_bus,
                                   double operations_per_second) {
  constexpr double hours = 730;
  const double millions = operations_per_second * hours * 3600 / 1e6;
  const auto band = [&](double from, double to) {
    return std::max(0.0, std::min(millions, to) - std::max(from, prices.standard_included_millions));
  };
  switch (service_bus.tier) {
    case Tier::basic:
      return millions * prices.basic_per_million;
    case Tier::standard:  // BILL-7: the base charge is counted in full
      return hours * prices.standard_per_hour + band(0, 100) * prices.standard_per_million +
             band(100, 2500) * prices.standard_per_million_over_100 +
             band(2500, millions) * prices.standard_per_million_over_2500;
    case Tier::premium:
      return hours * prices.premium_per_unit_hour * static_cast<double>(service_bus.messaging_units);
    default:
      return std::nullopt;
  }
}

}  // namespace brokersim
