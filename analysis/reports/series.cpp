#include "analysis/reports/series.hpp"

#include <algorithm>
#include <functional>
#include <ostream>

#include <fmt/core.h>

#include "analysis/reports/csv.hpp"

namespace brokersim {
namespace {

constexpr std::array<std::pair<EventKind, Counted>, 8> rates{
    {{EventKind::created, Counted::created},
     {EventKind::sent, Counted::sent},
     {EventKind::forwarded, Counted::forwarded},
     {EventKind::delivered, Counted::deliveries},
     {EventKind::completed, Counted::completed},
     {EventKind::taken, Counted::completed},
     {EventKind::dead_lettered, Counted::dead_lettered},
     {EventKind::throttled, Counted::throttled}}};

}  // namespace

void Series::Bucket::absorb(const Bucket& next) {
  std::ranges::transform(counts, next.counts, counts.begin(), std::plus{});
  worked += next.worked;
  handler_nanoseconds += next.handler_nanoseconds;
  stock = next.stock;
  dead_letters = next.dead_letters;
}

Series::Series(const History& history, double capacity) : history_(history), capacity_(capacity) {}

void Series::follow_stock(const Event& event) {
  const Role role = history_[event.entity].role;
  if (role == Role::transfer_queue) return;
  Bucket& bucket = buckets_.back();
  (role == Role::dead_letter_queue ? bucket.dead_letters : bucket.stock).follow(event.kind, event.copy);
}

void Series::advance(Time time) {
  while (time >= end_ && end_ != never) {
    count_handlers(end_);
    if (buckets_.size() == most_buckets) {
      for (std::size_t i = 0; i < most_buckets / 2; ++i) {
        buckets_[i] = buckets_[2 * i];
        buckets_[i].absorb(buckets_[2 * i + 1]);
      }
      buckets_.resize(most_buckets / 2);
      width_ *= 2;
    }
    buckets_.push_back({.stock = buckets_.back().stock, .dead_letters = buckets_.back().dead_letters});
    end_ = later(end_, width_);
  }
}

std::vector<SeriesPoint> Series::points() const {
  Series closed = *this;
  closed.advance(history_.now);
  closed.count_handlers(history_.now);
  std::vector<Bucket>& buckets = closed.buckets_;
  if (buckets.size() > 1) {  // a rate over a sliver of time would be noise
    buckets[buckets.size() - 2].absorb(buckets.back());
    buckets.pop_back();
  }
  std::vector<SeriesPoint> points;
  double queued =
      0;  // work is recorded when it is taken on, so what does not fit a bucket falls into the next
  for (const Bucket& bucket : buckets) {
    const Time start{closed.width_ * std::ssize(points)};
    const Duration width =
        &bucket == &buckets.back() ? std::max(closed.width_, history_.now - start) : closed.width_;
    SeriesPoint& point =
        points.emplace_back(SeriesPoint{start, width, {}, bucket.stock, bucket.dead_letters.total()});
    for (const auto& [kind, rate] : rates)
      point.per_second[index_of(rate)] += static_cast<double>(bucket.counts[index_of(kind)]) / seconds(width);
    point.busy_handlers = bucket.handler_nanoseconds / static_cast<double>(width.count());
    if (capacity_ <= 0) continue;
    const double room = capacity_ * seconds(width);
    const double done = std::min(room, queued + bucket.worked);
    queued += bucket.worked - done;
    point.utilisation = done / room;
  }
  return points;
}

void write_csv(std::ostream& out, const std::vector<SeriesPoint>& points) {
  std::string text = "time,width";
  for (const std::string_view rate : names_of<Counted>) text += fmt::format(",{}_per_second", rate);
  for (const std::string_view state : names_of<MessageState>) text += fmt::format(",{}", state);
  text += ",in_dead_letter,busy_handlers,utilisation\n";
  for (const SeriesPoint& point : points) {
    append_seconds(text, point.start.time_since_epoch());
    text += ',';
    append_seconds(text, point.width);
    for (const double rate : point.per_second) text += fmt::format(",{:.9g}", rate);
    for (const std::int64_t count : point.stock.by_state) text += fmt::format(",{}", count);
    text += fmt::format(",{},{:.6g},", point.in_dead_letter, point.busy_handlers);
    if (point.utilisation) text += fmt::format("{:.6g}", *point.utilisation);
    text += '\n';
  }
  out << text;
}

}  // namespace brokersim
