#include <array>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "models/base/bytes.hpp"
#include "models/base/time.hpp"

namespace brokersim {
namespace {

constexpr std::array<std::pair<Duration, std::string_view>, 7> time_units{
    {{24h, "d"}, {1h, "h"}, {1min, "m"}, {1s, "s"}, {1ms, "ms"}, {1us, "us"}, {1ns, "ns"}}};

constexpr std::array<std::pair<Bytes, std::string_view>, 3> size_units{
    {{1_GB, "GB"}, {1_MB, "MB"}, {1_KB, "KB"}}};

}  // namespace

std::string to_string(Duration duration) {
  if (duration == forever) return "never";
  for (const auto& [unit, name] : time_units) {
    if (duration != 0s && duration % unit == 0s) return fmt::format("{}{}", duration / unit, name);
  }
  return "0s";
}

std::string approximately(Duration duration) {
  if (duration == forever) return "never";
  for (const auto& [unit, name] : time_units) {
    if (duration < (unit > 1s ? 2 * unit : unit)) continue;
    const double count = seconds(duration) / seconds(unit);
    const std::string_view label = unit == 1min ? "min" : name;
    return count >= 100 ? fmt::format("{:.0f} {}", count, label) : fmt::format("{:.3g} {}", count, label);
  }
  return "0 s";
}

std::string to_string(Bytes size) {
  for (const auto& [unit, name] : size_units) {
    if (size.count != 0 && size.count % unit.count == 0)
      return fmt::format("{}{}", size.count / unit.count, name);
  }
  return fmt::format("{}B", size.count);
}

}  // namespace brokersim
