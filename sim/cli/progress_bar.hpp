#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>

namespace brokersim {

/// One line on standard error, if that is a terminal and the work has taken half a second.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  [[nodiscard]] bool is_due() const { return is_terminal_ && Clock::now() >= next_draw_; }
  /// With a `share`, it shows a bar and the time remaining.
  void draw(std::optional<double> share, std::string_view text);
  /// A function that draws "3 of 8 `things`".
  std::function<void(std::size_t done, std::size_t count)> counting(std::string_view things);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_terminal_;
  bool is_shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds(500);
};

}  // namespace brokersim
