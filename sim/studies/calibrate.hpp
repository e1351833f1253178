#pragma once

#include <array>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "sim/studies/cost.hpp"

namespace brokersim {

using PerCost = std::array<double, count_of<Cost>>;

/// A load that was measured on a Premium namespace.
struct MeasuredLoad {
  std::string name;
  double sent_per_second = 0;
  double messaging_units = 0;
  PerCost paid{};  ///< how often each cost falls due in a second of one busy unit
};

struct MeasuredLoads {
  std::vector<MeasuredLoad> rows;
  std::vector<std::string> unused_columns;
};

/// Reads the CSV that docs/calibrate.md describes. Throws BadInput.
MeasuredLoads read_measured_loads(const std::filesystem::path& file);

struct FittedCost {
  enum class Basis {
    determined,
    undetermined,  ///< other values fit as well, so the defaults' proportions chose this one
    unused,        ///< no row pays it
  };

  Basis basis = Basis::unused;
  double seconds = 0;
  std::vector<Cost> tied_to;  ///< the others with which it keeps the defaults' proportions
  double least = 0;           ///< of the fits that leave one row out
  double most = 0;
};

/// Errors are of the rate: 0.05 where the costs predict 5% more than was measured.
struct Calibration {
  std::array<FittedCost, count_of<Cost>> costs;
  std::vector<double> residuals;
  std::vector<double> left_out_errors;  ///< each row's, by a fit to the others; none for a lone row
};

Calibration calibrate(const std::vector<MeasuredLoad>& rows);

/// YAML to `include`, with the evidence as comments.
void write_yaml(std::ostream& out, const MeasuredLoads& loads, const Calibration& calibration);

}  // namespace brokersim
