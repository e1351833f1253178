#pragma once

#include <cstddef>
#include <vector>

namespace brokersim {

/// Rows of equal length.
using Table = std::vector<std::vector<double>>;

struct NonNegativeFit {
  std::vector<double> weights;  ///< one a column
  double error = 0;             ///< the root of the mean squared residual
};

/// The weights, none below 0, that bring the weighted sum of each row closest to its target. No column may
/// be all zeros.
NonNegativeFit fit_non_negative(const Table& rows, const std::vector<double>& targets);

/// The rank, whatever the columns' scales. Columns that depend on each other within `tolerance` lower it.
std::size_t independent_columns(const Table& rows, double tolerance);

struct Observation {
  std::vector<std::size_t> levels;  ///< one a factor, each from 0
  double value = 0;
};

/// What one factor does to a value, averaged over the other factors.
struct Effect {
  std::size_t factor = 0;
  std::size_t lowest = 0;  ///< the level that gives the lowest value
  std::size_t highest = 0;
  double swing = 0;  ///< the difference between those two
  double share = 0;  ///< of the values' variance; interactions and noise have what the factors leave
};

/// Fits a sum of one term for each factor's level. The largest swing is first. Values that never differ have
/// no effects.
std::vector<Effect> main_effects(const std::vector<Observation>& observations);

}  // namespace brokersim
