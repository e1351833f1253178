#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <vector>

#include "analysis/account/inventory.hpp"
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

  void record(const Event& event) override;

  /// From time zero to the history's `now`. The last point takes in what is left of a bucket.
  [[nodiscard]] std::vector<SeriesPoint> points() const;

 private:
  struct Bucket {
    std::array<std::int64_t, count_of<Counted>> counts{};
    double worked = 0;
    double handler_seconds = 0;
    Inventory stock;
    Inventory dead_letters;

    void absorb(const Bucket& next);
  };

  void advance(Time time);
  void follow_stock(const Event& event);

  const History& history_;
  double capacity_;
  Duration width_ = Duration{1s} / 512;  ///< so that it doubles to whole seconds
  std::vector<Bucket> buckets_{1};
  Time now_;
  std::int64_t running_ = 0;
};

/// The file of `run --series`.
void write_csv(std::ostream& out, const std::vector<SeriesPoint>& points);

}  // namespace brokersim
