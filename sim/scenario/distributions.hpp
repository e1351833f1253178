#pragma once

#include "sim/scenario/section.hpp"

namespace brokersim::loading {

/// What a distribution measures, which settles its unit and its range.
enum class Measure : std::uint8_t {
  time,
  time_or_never,
  latency,  ///< a time that is drawn with no message at hand
  size,
  length,  ///< a number of messages, from 1
  number,
};

/// The kind of a distribution's `Form`, for each measure.
constexpr auto measured_kinds =
    spelled("time distribution", "time or never distribution", "latency distribution", "size distribution",
            "length distribution", "number distribution");

enum class Shape : std::uint8_t {
  exponential,
  uniform,
  normal,
  lognormal,
  pareto,
  percentiles,
  one_of,
  expression
};
constexpr auto names(Shape /*unused*/) {
  return spelled("exponential", "uniform", "normal", "lognormal", "pareto", "percentiles", "one_of",
                 "expression");
}

/// Whether it is written as `{exponential: ...}` or the like.
bool is_distribution(const Node& node);

Distribution distribution_of(const Node& node, Measure measure);
Type<Distribution> distribution(Measure measure);

/// A typed value, a distribution or an expression.
Type<ValueSource> property_source();
/// The same, where what is written is always text.
Type<ValueSource> text_source();

}  // namespace brokersim::loading
