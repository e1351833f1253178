#pragma once

#include <cstdint>
#include <string_view>

namespace brokersim {

enum class Seed : std::uint64_t {};

/// One random stream, keyed by the seed and by its owner and purpose, so that no stream moves another.
/// SplitMix64: its eight bytes of state let thousands of clients have several streams each.
class Random {
 public:
  using result_type = std::uint64_t;

  Random(Seed seed, std::string_view owner, std::string_view purpose);

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  result_type operator()() {
    result_type bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

  /// Uniform in [0, 1).
  double fraction() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  /// Uniform in [0, count).
  std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>(fraction() * static_cast<double>(count));
  }

 private:
  result_type state_;
};

/// A hash that is the same in every run and on every machine.
std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0);

}  // namespace brokersim
