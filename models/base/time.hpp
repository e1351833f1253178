#pragma once

#include <chrono>
#include <string>

namespace brokersim {

using namespace std::chrono_literals;

using Duration = std::chrono::nanoseconds;

/// The simulated clock. It starts at zero.
struct VirtualClock {};
using Time = std::chrono::time_point<VirtualClock, Duration>;

inline constexpr Duration forever = Duration::max();
inline constexpr Time never = Time::max();

/// `time + delay` for a delay that is not negative, or `never` where that would overflow.
constexpr Time later(Time time, Duration delay) {
  Duration::rep sum = 0;
  return __builtin_add_overflow(time.time_since_epoch().count(), delay.count(), &sum) ? never
                                                                                      : Time(Duration(sum));
}

constexpr double seconds(Duration duration) { return static_cast<double>(duration.count()) / 1e9; }
constexpr double seconds(Time time) { return seconds(time.time_since_epoch()); }

/// The nearest duration, held between zero and `forever`.
constexpr Duration from_nanoseconds(double count) {
  if (count >= static_cast<double>(forever.count())) return forever;
  if (!(count > 0)) return Duration::zero();
  const auto whole = static_cast<Duration::rep>(count);
  return Duration{whole + (count - static_cast<double>(whole) >= 0.5 ? 1 : 0)};
}

constexpr Duration from_seconds(double count) { return from_nanoseconds(count * 1e9); }

/// Exact, in the largest unit that divides it, as a scenario writes it: `250ms`, `5m`, `never`.
std::string to_string(Duration duration);

/// Three digits for people to read: `14.7 ms`, `2.5 h`.
std::string approximately(Duration duration);

}  // namespace brokersim
