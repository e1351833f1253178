#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/scenario/load.hpp"

namespace brokersim {

inline constexpr std::size_t most_sweep_runs = 100'000;

/// One `--vary`.
struct Axis {
  std::string key;                  ///< as for `--set`, or `variant`
  std::vector<std::string> values;  ///< as typed
};

/// Every combination of the axes' values is a point. The last axis changes fastest.
struct Grid {
  std::vector<Axis> axes;

  [[nodiscard]] std::size_t points() const;
  /// The place of the point's value on each axis.
  [[nodiscard]] std::vector<std::size_t> levels(std::size_t point) const;
  [[nodiscard]] std::vector<std::string> values(std::size_t point) const;
  /// `workers=2 rate=5/s`
  [[nodiscard]] std::string name(std::size_t point) const;
  [[nodiscard]] LoadOptions options(std::size_t point, LoadOptions shared) const;
};

/// Reads the words of `--vary`. A clash with the `shared` options is BadInput, as are too many runs.
Grid read_grid(const std::vector<std::string>& words, const ScenarioFile& file, const LoadOptions& shared,
               std::size_t replications);

}  // namespace brokersim
