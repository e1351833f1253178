// Writes a calibration as YAML, with its evidence as comments.

#include <algorithm>
#include <cmath>
#include <sstream>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "analysis/reports/terminal.hpp"
#include "sim/studies/calibrate.hpp"

namespace brokersim {
namespace {

using Basis = FittedCost::Basis;

std::string percent(double error) {
  return std::isfinite(error) ? fmt::format("{:+.1f}%", std::round(error * 1000) / 10 + 0.0) : "unbounded";
}

/// To the nanosecond, as a scenario reads it.
std::string microseconds(double time) { return fmt::format("{}us", std::round(time * 1e9) / 1000); }

std::string remark_on(const FittedCost& cost, bool has_range) {
  if (!cost.tied_to.empty()) {
    return "not determined: in the defaults' proportion to " +
           absl::StrJoin(cost.tied_to, " and ",
                         [](std::string* text, Cost other) { *text += name_of(other); });
  }
  if (cost.basis == Basis::undetermined)
    return "not determined: it follows from the proportions that are kept";
  if (cost.seconds == 0) return "held at 0: the rows do not show this cost";
  if (!has_range) return "fitted";
  return fmt::format("{:.1f} to {:.1f}us with any one row left out", cost.least * 1e6, cost.most * 1e6);
}

std::string overall(const std::vector<double>& errors) {
  double squares = 0;
  double worst = 0;
  for (const double error : errors) {
    squares += error * error;
    worst = std::max(worst, std::abs(error));
  }
  return fmt::format("{:.1f}% root mean square, {:.1f}% at worst",
                     100 * std::sqrt(squares / static_cast<double>(errors.size())), 100 * worst);
}

void write_evidence(Terminal& notes, const MeasuredLoads& loads, const Calibration& calibration) {
  const bool can_leave_out = !calibration.left_out_errors.empty();
  std::vector<Terminal::Row> table{{"row", "sent/s", "fitted", "residual", "left out"}};
  for (std::size_t row = 0; row < loads.rows.size(); ++row) {
    const MeasuredLoad& load = loads.rows[row];
    table.push_back({fmt::format("{}: {}", row + 1, load.name), fmt::format("{:.0f}", load.sent_per_second),
                     fmt::format("{:.0f}", load.sent_per_second * (1 + calibration.residuals[row])),
                     percent(calibration.residuals[row]),
                     can_leave_out ? percent(calibration.left_out_errors[row]) : "-"});
  }
  notes.table(table);
  notes.line();
  notes.line("Residuals: " + overall(calibration.residuals) + ".");
  notes.line(can_leave_out ? "Leave-one-out error: " + overall(calibration.left_out_errors) + "."
                           : "There is no leave-one-out error, as that takes two rows.");
  const double most_units = Costs().units_per_entity;
  if (std::ranges::any_of(loads.rows, [&](const auto& load) { return load.messaging_units > most_units; })) {
    notes.line(fmt::format(
        "Rows above {} units are taken to use them all. If one entity did, raise units_per_entity.",
        most_units));
  }
  if (!loads.unused_columns.empty())
    notes.line("Columns that were not used: " + absl::StrJoin(loads.unused_columns, ", ") + ".");
}

}  // namespace

void write_yaml(std::ostream& out, const MeasuredLoads& loads, const Calibration& calibration) {
  out << "# Fitted by brokersim calibrate. Add this file to a scenario's `include`.\nnamespace:\n  costs:\n";
  std::vector<std::string> unused;
  for (std::size_t index = 0; index < calibration.costs.size(); ++index) {
    const FittedCost& cost = calibration.costs[index];
    const std::string name(names_of<Cost>[index]);
    if (cost.basis == Basis::unused) {
      unused.push_back(name);
      continue;
    }
    out << fmt::format("    {:<26}  # {}\n", name + ": " + microseconds(cost.seconds),
                       remark_on(cost, loads.rows.size() > 1));
  }
  std::stringstream comments;
  Terminal notes(comments, false);
  if (!unused.empty()) {
    notes.line("Not determined, as no row pays them, so they keep their defaults: " +
               absl::StrJoin(unused, ", ") + ".");
    notes.line();
  }
  write_evidence(notes, loads, calibration);
  out << '\n';
  for (std::string line; std::getline(comments, line);) out << (line.empty() ? "#" : "# ") << line << '\n';
}

}  // namespace brokersim
