#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/account/inventory.hpp"

namespace brokersim {

/// What an entity stored over the latter part of the load, as a few points.
class Trend {
 public:
  struct Point {
    Time time;
    Inventory waiting;  ///< without the messages in handlers
    Bytes stored;
    std::int64_t arrivals = 0;
    std::int64_t sent = 0;
    std::int64_t unsent = 0;  ///< created for it, and still at a producer
    double work = 0;          ///< of the whole namespace
  };

  struct Growth {
    Point from;
    Point to;

    [[nodiscard]] double per_second(std::int64_t change) const {
      return static_cast<double>(change) / seconds(to.time - from.time);
    }
  };

  using Marks = std::array<Time, 4>;

  /// It was next to empty at the marks that have gone by.
  explicit Trend(const Marks& marks) {
    for (std::size_t i = 0; i < marks.size(); ++i) marks_[i].time = marks[i];
  }

  /// A mark is kept until four more have come.
  void add(const Point& point, bool is_mark) {
    latest_ = point;
    Point& low = lows_.back();
    low.unsent = std::min(low.unsent, point.unsent);
    std::ranges::transform(low.waiting.by_state, point.waiting.by_state, low.waiting.by_state.begin(),
                           std::ranges::min);
    if (!is_mark) return;
    std::shift_left(marks_.begin(), marks_.end(), 1);
    std::shift_left(lows_.begin(), lows_.end(), 1);
    marks_.back() = lows_.back() = point;
  }

  [[nodiscard]] Growth span() const { return {marks_.front(), latest_}; }

  [[nodiscard]] bool grows(MessageState state) const {
    return rises([state](const Point& point) { return point.waiting[state]; },
                 latest_.arrivals - marks_[0].arrivals);
  }

  [[nodiscard]] bool grows_at_senders() const {
    const std::int64_t sent = latest_.sent - marks_[0].sent;
    return sent > 0 && rises([](const Point& point) { return point.unsent; }, sent);
  }

 private:
  /// Whether it rose in both halves of the span, and by more than random arrivals would explain. Its lowest
  /// level must rise too, which that of a saw-tooth does not.
  template <class Level>
  [[nodiscard]] bool rises(Level level, std::int64_t arrivals) const {
    const std::int64_t first = level(marks_[0]);
    const std::int64_t middle = level(marks_[2]);
    const std::int64_t last = level(latest_);
    const std::int64_t rise = last - first;
    const std::int64_t rise_of_low =
        std::min(level(lows_[2]), level(lows_[3])) - std::min(level(lows_[0]), level(lows_[1]));
    const double noise = 3 * std::sqrt(static_cast<double>(arrivals));
    return latest_.time > marks_[0].time && rise >= 20 && static_cast<double>(rise) > noise &&
           10 * std::min({middle - first, last - middle, rise_of_low}) >= rise &&
           10 * last >= 9 * level(marks_[3]);
  }

  std::array<Point, 4> marks_{};
  std::array<Point, 4> lows_{};  ///< the lowest levels from each mark to the next
  Point latest_;
};

}  // namespace brokersim
