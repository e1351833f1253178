#pragma once

#include <optional>
#include <string>

#include "analysis/metrics/metric.hpp"
#include "analysis/metrics/selector.hpp"

namespace brokersim {

/// One side of an expectation: `METRIC.PART(ENTITIES)`, or a value.
struct Operand {
  const Metric* metric = nullptr;
  std::optional<std::string> part;
  std::optional<Selector> entities;
  double value = 0;  ///< if there is no metric
};

/// An operator, as the outcomes that it allows.
struct Relation {
  bool less = false;
  bool equal = false;
  bool greater = false;
};

struct Comparison {
  Operand left;  ///< always a metric
  Relation relation;
  Operand right;
};

}  // namespace brokersim
