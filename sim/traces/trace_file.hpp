#pragma once

#include <filesystem>
#include <optional>
#include <variant>

#include "models/workload/distribution.hpp"
#include "models/workload/trace.hpp"
#include "sim/files/cell.hpp"

namespace brokersim {

enum class TimeUnit : std::uint8_t { ns, us, ms, s, m, h, d };
constexpr auto names(TimeUnit /*unused*/) { return spelled("ns", "us", "ms", "s", "m", "h", "d"); }

/// An end of a window: so long after the earliest row, or a date.
using TraceMoment = std::variant<Duration, Time>;

struct TraceSpec {
  std::filesystem::path file;  ///< ready to open
  Location where;              ///< of the `trace` key
  std::optional<Formula> time;
  TimeUnit unit = TimeUnit::s;
  bool is_unit_given = false;
  std::optional<DateOrder> date_order;
  std::optional<Formula> category;
  std::optional<Formula> session_id;
  std::optional<Formula> size;
  std::optional<Formula> to;
  std::optional<TraceMoment> from;
  std::optional<TraceMoment> until;
  double speed = 1;
  std::int64_t loop = 1;  ///< rounds; the largest number for no end

  /// The declared spelling of a name that `to` gives, which may be empty. Throws BadInput at the row.
  std::function<std::string(const std::string& name, const Location& row)> find_destination;
  /// What the rest of the scenario does with columns: it reads these as numbers, and tests those filters.
  std::vector<PropertyName> numbers;
  std::vector<sql::Filter> filters;
};

struct Trace {
  OpenTrace open;
  std::vector<std::string> destinations;  ///< that `TraceRow::destination` counts; none without `to`
};

/// Reads the whole file once, so that a bad row or a missing column is BadInput before any run starts.
Trace prepare_trace(const TraceSpec& spec);

}  // namespace brokersim
