#include "analysis/metrics/histogram.hpp"

#include <cmath>
#include <utility>

namespace brokersim {

Histogram& Histogram::operator+=(const Histogram& other) {
  count_ += other.count_;
  sum_ += other.sum_;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
  for (const std::uint16_t bucket : other.listed_) add_outside(bucket);
  if (!other.counts_.empty()) count_listed();
  for (std::size_t i = 0; i < other.counts_.size(); ++i) add_counted(other.first_ + i, other.counts_[i]);
  return *this;
}

double Histogram::mean_seconds() const {
  const auto count = static_cast<Sum>(count_);
  const double fraction = static_cast<double>(sum_ % count) / static_cast<double>(count);
  const Sum whole = sum_ / count;
  return (static_cast<double>(whole) + fraction) / 1e9;
}

Duration Histogram::percentile(double percent) const {
  const auto rank = static_cast<std::int64_t>(std::ceil(percent * static_cast<double>(count_) / 100));
  std::int64_t before = std::clamp<std::int64_t>(rank, 1, count_) - 1;
  std::size_t bucket = first_;
  if (counts_.empty()) {
    std::vector<std::uint16_t> buckets = listed_;
    std::ranges::nth_element(buckets, buckets.begin() + before);
    bucket = buckets[static_cast<std::size_t>(before)];
  } else {
    while ((before -= counts_[bucket - first_]) >= 0) ++bucket;
  }
  return std::clamp(middle_of(bucket), min_, max_);
}

Duration Histogram::middle_of(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket >> precision, 1) - 1;
  const std::size_t lowest = (bucket - (shift << precision)) << shift;
  return Duration{static_cast<Duration::rep>(lowest + (std::size_t{1} << shift) / 2)};
}

void Histogram::add_outside(std::size_t bucket) {
  constexpr std::size_t most_listed = 1024;
  if (counts_.empty() && listed_.size() < most_listed) {
    listed_.push_back(static_cast<std::uint16_t>(bucket));
    return;
  }
  count_listed();
  add_counted(bucket, 1);
}

void Histogram::add_counted(std::size_t bucket, std::int64_t count) {
  if (counts_.empty()) first_ = bucket;
  if (bucket < first_) counts_.insert(counts_.begin(), std::exchange(first_, bucket) - bucket, 0);
  if (bucket - first_ >= counts_.size()) counts_.resize(bucket - first_ + 1);
  counts_[bucket - first_] += count;
}

void Histogram::count_listed() {
  for (const std::uint16_t bucket : std::exchange(listed_, {})) add_counted(bucket, 1);
}

}  // namespace brokersim
