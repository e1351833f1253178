#include <cmath>

#include "analysis/metrics/comparison.hpp"
#include "analysis/metrics/expectation.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace brokersim::fuzzing {

void try_input(std::string_view input) {
  static const Vocabulary vocabulary{{"q", "orders", "t", "t/s"}, {"bad", "too old"}, true};
  accepts(
      [&] {
        const Expectation parsed = parse_expectation(std::string(input), {"fuzz", 1}, vocabulary);
        require(parsed.comparison->left.metric != nullptr, "a metric comes first");
        require(std::isfinite(parsed.comparison->right.value), "a value is finite");
      },
      is_utf8(input));
}

}  // namespace brokersim::fuzzing
