#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace brokersim {

struct Bytes {
  std::int64_t count = 0;

  constexpr auto operator<=>(const Bytes&) const = default;
  constexpr Bytes& operator+=(Bytes other) { return count += other.count, *this; }
  constexpr Bytes& operator-=(Bytes other) { return count -= other.count, *this; }
  friend constexpr Bytes operator+(Bytes left, Bytes right) { return left += right; }
  friend constexpr Bytes operator-(Bytes left, Bytes right) { return left -= right; }
  friend constexpr Bytes operator*(Bytes size, std::int64_t times) { return {size.count * times}; }
};

// Binary, as in Azure.
constexpr Bytes operator""_KB(unsigned long long count) { return {static_cast<std::int64_t>(count << 10U)}; }
constexpr Bytes operator""_MB(unsigned long long count) { return {static_cast<std::int64_t>(count << 20U)}; }
constexpr Bytes operator""_GB(unsigned long long count) { return {static_cast<std::int64_t>(count << 30U)}; }

/// Exact, in the largest unit that divides it: `64KB`, `1500B`.
std::string to_string(Bytes size);

}  // namespace brokersim
