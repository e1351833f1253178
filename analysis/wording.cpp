#include "analysis/wording.hpp"

#include <fmt/core.h>

namespace brokersim {

std::string with_commas(double value) {
  std::string digits = fmt::format("{:.0f}", value);
  for (auto at = std::ssize(digits) - 3; at > (value < 0 ? 1 : 0); at -= 3)
    digits.insert(digits.begin() + at, ',');
  return digits;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string percent(double share, int decimals) { return fmt::format("{:.{}f}%", 100 * share, decimals); }

}  // namespace brokersim
