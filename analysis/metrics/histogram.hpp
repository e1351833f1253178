#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "models/base/time.hpp"

namespace brokersim {

/// Durations in 64 buckets to each doubling, so the middle of a bucket is within 0.8% of all that it holds.
class Histogram {
 public:
  void add(Duration sample) {
    ++count_;
    sum_ += static_cast<Sum>(sample.count());
    min_ = std::min(min_, sample);
    max_ = std::max(max_, sample);
    const std::size_t bucket = bucket_of(sample);
    if (bucket - first_ < counts_.size()) {
      ++counts_[bucket - first_];
    } else {
      add_outside(bucket);
    }
  }

  Histogram& operator+=(const Histogram& other);

  [[nodiscard]] std::int64_t count() const { return count_; }

  // These need a sample.
  [[nodiscard]] double mean_seconds() const;
  [[nodiscard]] Duration max() const { return max_; }
  /// The least value that `percent` of the samples do not exceed.
  [[nodiscard]] Duration percentile(double percent) const;

 private:
  using Sum = __uint128_t;
  static constexpr unsigned precision = 6;

  static std::size_t bucket_of(Duration sample) {
    const auto value = static_cast<std::uint64_t>(sample.count());
    const auto shift = static_cast<std::size_t>(std::bit_width(value >> (precision + 1)));
    return (shift << precision) + (value >> shift);
  }
  static Duration middle_of(std::size_t bucket);

  void add_outside(std::size_t bucket);
  void add_counted(std::size_t bucket, std::int64_t count);
  void count_listed();

  Sum sum_ = 0;
  std::int64_t count_ = 0;
  Duration min_ = forever;
  Duration max_{};
  // The first samples' buckets are only listed, which keeps thousands of quiet entities small.
  std::vector<std::uint16_t> listed_;
  std::size_t first_ = 0;
  std::vector<std::int64_t> counts_;  ///< of the buckets from `first_` on
};

}  // namespace brokersim
