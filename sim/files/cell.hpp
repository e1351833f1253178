#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "models/base/enum_names.hpp"
#include "models/message/value.hpp"

namespace brokersim {

/// In order of preference: a column takes the first type that all its cells have.
enum class CellType : std::uint8_t {
  integer,
  decimal_point,
  decimal_comma,
  boolean,
  zoned_date,
  plain_date,  ///< without a zone, and taken as UTC
  day_first_date,
  month_first_date,
  text,
};

enum class DateOrder : std::uint8_t { day_first, month_first };
constexpr auto names(DateOrder /*unused*/) { return spelled("day_first", "month_first"); }

/// The value, if the text has that type. A date is a Time since 1970. Text that a number would not give back,
/// as `007` or twenty digits, is no number.
std::optional<Value> parse_cell(std::string_view text, CellType type);

/// Whether the mark in a decimal could as well group thousands, as in `1,234`.
bool may_group_thousands(std::string_view decimal);

}  // namespace brokersim
