#include <cmath>

#include "models/base/quantity.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace brokersim::fuzzing {

void try_input(std::string_view input) {
  const Location where("fuzz", 1);
  const auto check_exact = [&](auto parse) {
    decltype(parse(input, where)) value{};
    if (!accepts([&] { value = parse(input, where); }, is_utf8(input))) return;
    require(value >= decltype(value){}, "a quantity is not negative");
    require(parse(to_string(value), where) == value, "a quantity reads back as it is written");
  };
  check_exact(parse_duration);
  check_exact(parse_size);
  for (const auto parse : {parse_rate, parse_bandwidth}) {
    double value = 0;
    accepts([&] { value = parse(input, where); }, is_utf8(input));
    require(std::isfinite(value) && value >= 0, "a rate is finite and not negative");
  }
}

}  // namespace brokersim::fuzzing
