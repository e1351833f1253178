#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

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
    if (!is_mark) return;
    std::shift_left(marks_.begin(), marks_.end(), 1);
    marks_.back() = point;
  }

  [[nodiscard]] Growth span() const { return {marks_.front(), latest_}; }

  /// Whether it rose in both halves of the span, and by more than random arrivals would explain.
  [[nodiscard]] bool grows(MessageState state) const {
    const std::int64_t first = marks_[0].waiting[state];
    const std::int64_t middle = marks_[2].waiting[state];
    const std::int64_t last = latest_.waiting[state];
    const std::int64_t rise = last - first;
    const double noise = 3 * std::sqrt(static_cast<double>(latest_.arrivals - marks_[0].arrivals));
    return latest_.time > marks_[0].time && rise >= 20 && static_cast<double>(rise) > noise &&
           10 * std::min(middle - first, last - middle) >= rise && 10 * last >= 9 * marks_[3].waiting[state];
  }

 private:
  std::array<Point, 4> marks_{};
  Point latest_;
};

}  // namespace brokersim
