#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <vector>

#include "analysis/account/inventory.hpp"
#include "analysis/batch.hpp"
#include "models/history/history.hpp"

namespace brokersim {

enum class Counted : std::uint8_t {
  created,
  sent,
  forwarded,
  deliveries,
  completed,
  dead_lettered,
  throttled
};
constexpr auto names(Counted /*unused*/) {
  return spelled("created", "sent", "forwarded", "deliveries", "completed", "dead_lettered", "throttled");
}

/// The namespace over one stretch of time.
struct SeriesPoint {
  Time start;
  Duration width{};
  std::array<double, count_of<Counted>> per_second{};
  Inventory stock;                  ///< at its end, without sub-queues
  std::int64_t in_dead_letter = 0;  ///< at its end
  double busy_handlers = 0;         ///< the mean number of handler calls running
  std::optional<double> utilisation;
};

/// Follows a run in a bounded number of buckets, which double in width as it goes on.
class Series final : public Observer {
 public:
  static constexpr std::size_t most_buckets = 512;

  /// `capacity` is what the namespace can do in a second, in the unit of `worked` events; 0 for no limit.
  explicit Series(const History& history, double capacity = 0);

  void record(const Event& event) override {
    if (event.time >= end_) advance(event.time);
    const EventKind kind = event.kind;
    ++buckets_.back().counts[index_of(kind)];
    if (kind == EventKind::worked) buckets_.back().worked += static_cast<double>(event.amount);
    if (changes_stock(kind)) follow_stock(event);
    if ((kind == EventKind::handler_started || kind == EventKind::handler_ended) && !continues_batch(event)) {
      count_handlers(event.time);
      running_ += kind == EventKind::handler_started ? 1 : -1;
    }
  }

  /// From time zero to the history's `now`. The last point takes in what is left of a bucket.
  [[nodiscard]] std::vector<SeriesPoint> points() const;

 private:
  struct Bucket {
    std::array<std::int64_t, count_of<EventKind>> counts{};
    double worked = 0;
    double handler_nanoseconds = 0;
    Inventory stock;
    Inventory dead_letters;

    void absorb(const Bucket& next);
  };

  static constexpr bool changes_stock(EventKind kind) {
    return kind == EventKind::enqueued || kind == EventKind::scheduled || kind == EventKind::deferred ||
           removes_copy(kind);
  }

  void advance(Time time);
  void follow_stock(const Event& event);
  void count_handlers(Time until) {
    buckets_.back().handler_nanoseconds +=
        static_cast<double>(running_) * static_cast<double>((until - counted_until_).count());
    counted_until_ = until;
  }

  const History& history_;
  double capacity_;
  Duration width_ = Duration{1s} / 512;  ///< so that it doubles to whole seconds
  std::vector<Bucket> buckets_{1};
  Time end_{width_};  ///< of the last bucket
  Time counted_until_;
  std::int64_t running_ = 0;
};

/// The file of `run --series`.
void write_csv(std::ostream& out, const std::vector<SeriesPoint>& points);

}  // namespace brokersim
