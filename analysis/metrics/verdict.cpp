#include <algorithm>

#include <fmt/core.h>

#include "analysis/metrics/comparison.hpp"
#include "analysis/metrics/expectation.hpp"

namespace brokersim {
namespace {

Reading read(const Operand& operand, const Totals& totals) {
  if (!operand.part) return operand.metric->read(totals);
  for (const auto& [name, count] : operand.metric->parts(totals)) {
    if (name == *operand.part) return count;
  }
  return 0;
}

Reading evaluate(const Operand& operand, const Results& results, const Totals& whole) {
  if (operand.metric == nullptr) return operand.value;
  return operand.entities ? read(operand, totals_of(results, operand.entities->select(results)))
                          : read(operand, whole);
}

bool holds(Relation relation, double left, double right) {
  if (left == right) return relation.equal;
  return left < right ? relation.less : relation.greater;
}

std::string measured(const Comparison& comparison, Reading left, Reading right) {
  const Unit unit = comparison.left.metric->unit;
  if (!left || !right) return unit == Unit::seconds ? "no samples" : "no time to measure over";
  // Rounding must not make two values look alike that are not.
  const bool alike =
      *left != *right && describe(*left, unit) == describe(*right, unit) && unit != Unit::count;
  const auto show = [&](double value) {
    return alike ? fmt::format("{}{}", value, unit == Unit::seconds ? " s" : "/s") : describe(value, unit);
  };
  return comparison.right.metric != nullptr ? show(*left) + " against " + show(*right) : show(*left);
}

bool names_unfinished(const Expectation& expectation) {
  const Metric* unfinished = find_metric("unfinished");
  return expectation.comparison->left.metric == unfinished ||
         expectation.comparison->right.metric == unfinished;
}

}  // namespace

std::vector<Verdict> judge(std::span<const Expectation> expectations, const Results& results) {
  const Totals whole = totals_of(results);
  const bool cut_off = results.unfinished && std::ranges::none_of(expectations, names_unfinished);
  std::vector<Verdict> verdicts;
  for (const auto& [text, where, comparison] : expectations) {
    const Reading left = evaluate(comparison->left, results, whole);
    const Reading right = evaluate(comparison->right, results, whole);
    const bool passed = !cut_off && left && right && holds(comparison->relation, *left, *right);
    verdicts.push_back({text, where, passed, left, right,
                        measured(*comparison, left, right) + (cut_off ? ", but the run is unfinished" : "")});
  }
  return verdicts;
}

bool all_passed(std::span<const Verdict> verdicts) { return std::ranges::all_of(verdicts, &Verdict::passed); }

}  // namespace brokersim
