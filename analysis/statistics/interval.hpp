#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace brokersim {

struct Interval {
  double mean = 0;
  std::optional<double> half_width;  // of the 95% confidence interval, which takes two values or more
  std::size_t count = 0;
};

// Student's t, for independent values such as one a seed. No values give a mean of 0.
Interval mean_interval(std::span<const double> values);

}  // namespace brokersim
