#include <cmath>

#include <gmock/gmock.h>

#include "analysis/statistics/interval.hpp"
#include "analysis/statistics/least_squares.hpp"

namespace brokersim {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(Interval, FollowsTheTableOfStudentsT) {
  const Interval five = mean_interval(std::vector{1.0, 2.0, 3.0, 4.0, 5.0});
  EXPECT_EQ(five.mean, 3);
  EXPECT_NEAR(five.half_width.value(), 2.776 * std::sqrt(2.5 / 5), 1e-3);
  EXPECT_NEAR(mean_interval(std::vector{1e9, 1e9 + 2}).half_width.value(), 12.706, 1e-3);
  EXPECT_EQ(mean_interval(std::vector{0.1, 0.1, 0.1}).half_width, 0);
  EXPECT_EQ(mean_interval(std::vector{7.0}).half_width, std::nullopt);
}

TEST(NonNegativeFit, HoldsAtZeroWhatWouldBeNegative) {
  // The exact answer is (2, -1). With the second at 0, the first is the mean of the targets.
  const NonNegativeFit fit = fit_non_negative({{1, 0}, {1, 1}}, {2, 1});
  EXPECT_THAT(fit.weights, Pointwise(DoubleNear(1e-9), {1.5, 0.0}));
  EXPECT_NEAR(fit.error, 0.5, 1e-9);
}

// Karush, Kuhn and Tucker: no weight can move, within its bound, to any gain.
TEST(NonNegativeFit, IsOptimalOnManyProblems) {
  double turn = 0;
  const auto draw = [&] { return std::sin(std::pow(++turn, 2)); };
  for (std::size_t problem = 0; problem < 300; ++problem) {
    Table rows(1 + problem % 11, std::vector<double>(1 + problem % 7));
    std::vector<double> targets;
    for (auto& row : rows) {
      for (double& cell : row) cell = 0.5 + draw();
      targets.push_back(1 + draw());
    }
    const std::vector<double> weights = fit_non_negative(rows, targets).weights;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t i = 0; i < weights.size(); ++i) targets[row] -= rows[row][i] * weights[i];
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
      double gain = 0;
      for (std::size_t row = 0; row < rows.size(); ++row) gain += rows[row][i] * targets[row];
      EXPECT_GE(weights[i], 0);
      EXPECT_LT(weights[i] > 0 ? std::abs(gain) : gain, 1e-8) << problem;
    }
  }
}

TEST(IndependentColumns, IgnoresScaleAndNoise) {
  EXPECT_EQ(independent_columns({{1, 0}, {0, 1e-9}}, 0.01), 2);
  EXPECT_EQ(independent_columns({{1, 1000}, {2, 2001}}, 0.01), 1);
}

std::vector<Observation> grid_of(double (*value)(std::size_t, std::size_t)) {
  std::vector<Observation> grid;
  for (std::size_t a = 0; a < 2; ++a) {
    for (std::size_t b = 0; b < 3; ++b) grid.push_back({{a, b}, value(a, b)});
  }
  return grid;
}

TEST(MainEffects, RecoverASumEvenWithAPointMissing) {
  auto grid =
      grid_of([](std::size_t a, std::size_t b) { return 100 + (a == 1 ? 2.0 : 0) - (b == 1 ? 6.0 : 0); });
  // The variances of the two terms are 1 and 8.
  EXPECT_NEAR(main_effects(grid).at(0).share, 8.0 / 9, 1e-9);
  grid.pop_back();
  const std::vector<Effect> effects = main_effects(grid);
  EXPECT_EQ(effects.at(0).factor, 1);
  EXPECT_EQ(effects.at(0).lowest, 1);
  EXPECT_NEAR(effects.at(0).swing, 6, 1e-6);
  EXPECT_NEAR(effects.at(1).swing, 2, 1e-6);
  EXPECT_EQ(effects.at(1).highest, 1);
}

TEST(MainEffects, AreNothingWithoutACause) {
  EXPECT_TRUE(main_effects(grid_of([](std::size_t, std::size_t) { return 0.1; })).empty());
  EXPECT_EQ(main_effects(grid_of([](std::size_t a, std::size_t) { return a == 0 ? 0.1 : 0.7; })).at(1).swing,
            0);
  const auto crossed = [](std::size_t a, std::size_t b) {
    return (a == 0 ? 1 : -1) * (static_cast<double>(b) - 1);
  };
  EXPECT_EQ(main_effects(grid_of(crossed)).at(0).swing, 0);
}

}  // namespace
}  // namespace brokersim
