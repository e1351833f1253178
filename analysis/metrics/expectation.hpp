#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/base/failure.hpp"

namespace brokersim {

/// What an expectation may name in one scenario.
struct Vocabulary {
  std::vector<std::string> paths;    ///< of the queues, topics and subscriptions (`topic/name`)
  std::vector<std::string> reasons;  ///< dead-letter reasons beyond the broker's own
  bool has_categories = false;
};

struct Comparison;

/// `METRIC OP VALUE` or `METRIC OP METRIC`.
struct Expectation {
  std::string text;
  Location where;
  std::shared_ptr<const Comparison> comparison;
};

/// Throws BadInput.
Expectation parse_expectation(std::string text, Location where, const Vocabulary& vocabulary);

}  // namespace brokersim
