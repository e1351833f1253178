#pragma once

#include <string>
#include <unordered_map>

#include "sim/import/arm/expression.hpp"
#include "sim/import/arm/functions.hpp"
#include "sim/import/limits.hpp"

namespace brokersim::importing {

/// What all the templates of an import share.
struct Evaluation {
  Notes& notes;
  Budget budget;
  std::size_t depth = 0;
  std::unordered_map<std::string, Expression> expressions;  ///< by their text
};

/// One level of evaluation.
class Step {
 public:
  Step(Evaluation& evaluation, const Location& where) : depth_(evaluation.depth) {
    evaluation.budget.spend(1, where);
    if (depth_ == limits::evaluation_depth) {
      refuse_limit(where, "the depth of evaluation", limits::evaluation_depth, "levels",
                   "look for a function that calls itself, or shorten the chain of variables");
    }
    ++depth_;
  }
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { --depth_; }

 private:
  std::size_t& depth_;
};

/// Keeps the failure of `work` as a value, for whoever uses it.
Json holding_failure(Budget& budget, const Location& where, const auto& work) {
  constexpr std::size_t cost = 300;
  try {
    return work();
  } catch (const OverLimit&) {
    throw;
  } catch (const NotKnown& error) {
    budget.spend(cost, where);
    return Json::of_unknown("unknown", error.problems().front());
  } catch (const BadInput& error) {
    budget.spend(cost, where);
    return {.kind = Json::Kind::fault,
            .where = where,
            .problem = std::make_shared<Problem>(error.problems().front())};
  }
}

}  // namespace brokersim::importing
