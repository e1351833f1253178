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

/// Whether it is written as `{exponential: ...}` or the like.
bool is_distribution(const Node& node);

Distribution distribution_of(const Node& node, Measure measure);
Type<Distribution> distribution(Measure measure);

/// A typed value, a distribution or an expression.
Type<ValueSource> property_source();
/// The same, where what is written is always text.
Type<ValueSource> text_source();

}  // namespace brokersim::loading
