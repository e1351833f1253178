#include "models/service/prices.hpp"

#include <gtest/gtest.h>

namespace brokersim {
namespace {

double cost_of(const NamespaceOptions& service_bus, double millions) {
  return *monthly_cost({}, service_bus, millions * 1e6 / (730 * 3600));
}

TEST(Prices, BILL_6_EachTierHasItsOwn) {
  EXPECT_NEAR(cost_of({.tier = Tier::basic}, 200), 200 * 0.05, 1e-6);
  EXPECT_NEAR(cost_of({.tier = Tier::standard}, 3000), 730 * 0.0135 + 87 * 0.80 + 2400 * 0.50 + 500 * 0.20,
              1e-6);
  EXPECT_NEAR(cost_of({.tier = Tier::premium, .messaging_units = 2}, 3000), 2 * 730 * 0.928, 1e-6);
}

TEST(Prices, BILL_7_TheBaseChargeIsCountedOnce) {
  EXPECT_NEAR(cost_of({.tier = Tier::standard}, 0), 730 * 0.0135, 1e-6);
  EXPECT_NEAR(cost_of({.tier = Tier::standard}, 13), 730 * 0.0135, 1e-6);
}

}  // namespace
}  // namespace brokersim
