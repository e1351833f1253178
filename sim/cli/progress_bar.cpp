#include "sim/cli/progress_bar.hpp"

#include <cmath>
#include <iostream>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "models/base/time.hpp"

namespace brokersim {

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::draw(std::optional<double> share, std::string_view text) {
  if (!is_due()) return;
  next_draw_ = Clock::now() + 100ms;
  is_shown_ = true;
  std::string line(text);
  if (share && *share > 0 && *share < 1) {
    constexpr int width = 30;
    const Duration left = from_seconds(std::ceil(seconds(Clock::now() - start_) * (1 - *share) / *share));
    line = fmt::format("[{:<{}}] {:3.0f}%  {}, {} left",
                       std::string(static_cast<std::size_t>(*share * width), '#'), width, *share * 100, text,
                       approximately(left));
  }
  std::cerr << "\r" + line + "\x1b[K" << std::flush;
}

std::function<void(std::size_t, std::size_t)> ProgressBar::counting(std::string_view things) {
  return [this, things](std::size_t done, std::size_t count) {
    draw(static_cast<double>(done) / static_cast<double>(count),
         fmt::format("{} of {} {}", done, count, things));
  };
}

void ProgressBar::clear() {
  if (std::exchange(is_shown_, false)) std::cerr << "\r\x1b[K" << std::flush;
}

}  // namespace brokersim
