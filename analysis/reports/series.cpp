#include "analysis/reports/series.hpp"

#include <algorithm>
#include <functional>
#include <ostream>

#include <fmt/core.h>

#include "analysis/batch.hpp"
#include "analysis/reports/csv.hpp"

namespace brokersim {
namespace {

std::optional<Counted> rate_of(EventKind kind) {
  switch (kind) {
    case EventKind::created:
      return Counted::created;
    case EventKind::sent:
      return Counted::sent;
    case EventKind::forwarded:
      return Counted::forwarded;
    case EventKind::delivered:
      return Counted::deliveries;
    case EventKind::completed:
    case EventKind::taken:
      return Counted::completed;
    case EventKind::dead_lettered:
      return Counted::dead_lettered;
    case EventKind::throttled:
      return Counted::throttled;
    default:
      return std::nullopt;
  }
}

}  // namespace

void Series::Bucket::absorb(const Bucket& next) {
  std::ranges::transform(counts, next.counts, counts.begin(), std::plus{});
  worked += next.worked;
  handler_seconds += next.handler_seconds;
  stock = next.stock;
  dead_letters = next.dead_letters;
}

Series::Series(const History& history, double capacity) : history_(history), capacity_(capacity) {}

void Series::record(const Event& event) {
  if (event.time != now_) advance(event.time);
  Bucket& bucket = buckets_.back();
  if (const auto rate = rate_of(event.kind)) ++bucket.counts[index_of(*rate)];
  if (event.kind == EventKind::worked) bucket.worked += static_cast<double>(event.amount);
  if (event.kind == EventKind::handler_started && !continues_batch(event)) ++running_;
  if (event.kind == EventKind::handler_ended && !continues_batch(event)) --running_;
  if (event.copy != nullptr) follow_stock(event);
}

void Series::follow_stock(const Event& event) {
  const Role role = history_[event.entity].role;
  if (role == Role::transfer_queue) return;
  Bucket& bucket = buckets_.back();
  (role == Role::dead_letter_queue ? bucket.dead_letters : bucket.stock).follow(event.kind, event.copy);
}

void Series::advance(Time time) {
  while (true) {
    const Time end = later(Time{width_ * (std::ssize(buckets_) - 1)}, width_);
    buckets_.back().handler_seconds += static_cast<double>(running_) * seconds(std::min(time, end) - now_);
    now_ = std::min(time, end);
    if (time < end || end == never) return;
    if (buckets_.size() == most_buckets) {
      for (std::size_t i = 0; i < most_buckets / 2; ++i) {
        buckets_[i] = buckets_[2 * i];
        buckets_[i].absorb(buckets_[2 * i + 1]);
      }
      buckets_.resize(most_buckets / 2);
      width_ *= 2;
    }
    buckets_.push_back({.stock = buckets_.back().stock, .dead_letters = buckets_.back().dead_letters});
  }
}

std::vector<SeriesPoint> Series::points() const {
  Series closed = *this;
  closed.advance(history_.now);
  std::vector<Bucket>& buckets = closed.buckets_;
  if (buckets.size() > 1) {  // a rate over a sliver of time would be noise
    buckets[buckets.size() - 2].absorb(buckets.back());
    buckets.pop_back();
  }
  std::vector<SeriesPoint> points;
  for (const Bucket& bucket : buckets) {
    const Time start{closed.width_ * std::ssize(points)};
    const Duration width =
        &bucket == &buckets.back() ? std::max(closed.width_, history_.now - start) : closed.width_;
    SeriesPoint& point =
        points.emplace_back(SeriesPoint{start, width, {}, bucket.stock, bucket.dead_letters.total()});
    std::ranges::transform(bucket.counts, point.per_second.begin(),
                           [&](std::int64_t count) { return static_cast<double>(count) / seconds(width); });
    point.busy_handlers = bucket.handler_seconds / seconds(width);
    if (capacity_ > 0) point.utilisation = bucket.worked / (capacity_ * seconds(width));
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
