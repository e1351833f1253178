#include "analysis/statistics/interval.hpp"

#include <cmath>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

namespace brokersim {

Interval mean_interval(std::span<const double> values) {
  if (values.size() < 2) return {.mean = values.empty() ? 0 : values.front(), .count = values.size()};
  const auto [mean, variance] =
      boost::math::statistics::mean_and_sample_variance(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const double t = quantile(boost::math::students_t(count - 1), 0.975);
  return {.mean = mean, .half_width = t * std::sqrt(variance / count), .count = values.size()};
}

}  // namespace brokersim
