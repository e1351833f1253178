#pragma once

#include <optional>
#include <string>

#include "models/broker/options.hpp"

namespace brokersim {

/// List prices (BILL-6).
struct Prices {
  std::string currency = "USD";
  std::string as_of = "2024";
  double basic_per_million = 0.05;
  double standard_per_hour = 0.0135;
  double standard_included_millions = 13;
  double standard_per_million = 0.80;  ///< up to 100 million operations a month
  double standard_per_million_over_100 = 0.50;
  double standard_per_million_over_2500 = 0.20;
  double premium_per_unit_hour = 0.928;
};

/// The bill for a month of 730 hours at this rate of operations. The ideal tier has none.
std::optional<double> monthly_cost(const Prices& prices, const NamespaceOptions& service_bus,
                                   double operations_per_second);

}  // namespace brokersim
