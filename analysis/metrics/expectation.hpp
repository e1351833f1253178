#pragma once

#include <memory>
#include <optional>
#include <span>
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

struct Results;

struct Verdict {
  std::string text;
  Location where;
  bool passed = false;
  std::optional<double> left;   ///< nothing if there was nothing to measure
  std::optional<double> right;  ///< in the metric's unit, like `left`
  std::string measured;         ///< for people: `14.7 ms`, `998 against 1,000`, `no samples`
};

/// A verdict for each expectation. In an unfinished run all fail, unless one of them names `unfinished`.
std::vector<Verdict> judge(std::span<const Expectation> expectations, const Results& results);

bool all_passed(std::span<const Verdict> verdicts);

}  // namespace brokersim
