#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// What a study keeps of one run.
struct Measurement {
  /// As in `run --json`: in the table's order, each followed by its parts that are not zero. A metric with
  /// nothing to measure is left out.
  std::vector<std::pair<std::string, double>> metrics;
  std::optional<double> utilisation;   ///< of the units or credits, 0 to 1, from `warmup` to `duration`
  std::optional<double> monthly_cost;  ///< if the load went on all month; the ideal tier has neither
  std::uint64_t fingerprint = 0;
  std::vector<std::string> passed;  ///< expectations, as written
  std::vector<std::string> failed;
  bool unfinished = false;

  /// A metric, a part of one (0 if it is left out), `utilisation` or `monthly_cost`.
  [[nodiscard]] std::optional<double> find(std::string_view name) const;

  bool operator==(const Measurement&) const = default;
};

/// Runs the scenario in this process, so call it in a child. Throws BadInput or CannotFinish.
Measurement measure(const Scenario& scenario);

/// One line, which reads back to the last bit.
std::string to_text(const Measurement& measurement);
/// Nothing if the text is cut short or is not a measurement.
std::optional<Measurement> measurement_from_text(std::string_view text);

}  // namespace brokersim
