#include "sim/traces/row_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace brokersim {
namespace {

constexpr double most_seconds = 9e9;
constexpr double most_bytes = 1e12;

Duration length_of(TimeUnit unit) {
  constexpr std::array<Duration, count_of<TimeUnit>> lengths{1ns, 1us, 1ms, 1s, 1min, 1h, 24h};
  return lengths.at(index_of(unit));
}

std::optional<double> number_in(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* decimal = std::get_if<double>(&value)) return *decimal;
  return std::nullopt;
}

/// A double as large as a Unix time holds microseconds, and its further digits are noise.
Duration computed_time(double count, Duration unit) {
  const double whole = std::floor(count);
  const Duration start = static_cast<std::int64_t>(whole) * unit;
  const Duration time = start + std::chrono::round<Duration>((count - whole) * unit);
  return std::abs(seconds(time)) > 1e8 ? std::chrono::round<std::chrono::microseconds>(time) : time;
}

/// From the digits of a decimal that has no exponent, which may be more than a double holds.
Duration written_time(std::string_view digits, Duration unit) {
  if (digits.starts_with('-')) return -written_time(digits.substr(1), unit);
  const std::size_t mark = std::min(digits.find_first_of(".,"), digits.size());
  std::int64_t whole = 0;
  std::from_chars(digits.data(), digits.data() + mark, whole);
  double fraction = 0;
  for (std::size_t at = digits.size() - 1; at > mark; --at) fraction = (fraction + (digits[at] - '0')) / 10;
  return whole * unit + std::chrono::round<Duration>(fraction * unit);
}

}  // namespace

void RowReader::read(TraceRow& row) {
  read_fields(layout_.names, row);
  std::swap(row.properties, message_.properties);
}

Duration RowReader::check() {
  read_fields(layout_.checked_names, checked_);
  return checked_.offset;
}

void RowReader::read_fields(const std::vector<TraceLayout::Name>& names, TraceRow& row) {
  if (table_.columns().size() != layout_.columns.size())
    throw BadInput(table_.where(), "the columns have changed", "leave the file unchanged while it is in use");
  message_.properties.clear();
  for (const auto& [name, column] : names) {
    Value value = read_cell(table_, column, layout_.types[column].type);
    if (!std::holds_alternative<Null>(value)) message_.properties.set(name, std::move(value));
  }
  ++message_.origin.number;
  row.offset = time();
  row.size = size();
  read_text(layout_.category, row.category);
  read_text(layout_.session_id, row.session_id);
  read_text(layout_.to, destination_);
}

Duration RowReader::time() const {
  const TraceField& field = layout_.time;
  const Value value = evaluate(field);
  if (const auto* date = std::get_if<Time>(&value)) return date->time_since_epoch();
  if (const auto* duration = std::get_if<Duration>(&value)) return *duration;
  if (std::holds_alternative<Null>(value)) refuse(field, "has no value", "give the row a time");
  const auto count = number_in(value);
  if (!count) refuse(field, "gives " + to_string(value), "it must give a number or a date");
  const Duration unit = length_of(layout_.unit);
  if (!(std::abs(*count) * seconds(unit) <= most_seconds)) {
    refuse(field,
           fmt::format("gives {}, which in `unit: {}` is over 285 years", to_string(value),
                       name_of(layout_.unit)),
           "state the trace's `unit`: ms, us or ns");
  }
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole * unit;
  const std::string_view digits = field.column ? table_.cell(*field.column) : "";
  const bool is_plain = !digits.empty() && digits.find('e') == digits.npos && digits.find('E') == digits.npos;
  return is_plain ? written_time(digits, unit) : computed_time(*count, unit);
}

void RowReader::read_text(const TraceField& field, std::string& text) const {
  text.clear();
  if (field.column) {  // as numbers, 1.1 and 1.10 would be one name
    text = table_.cell(*field.column);
    if (layout_.types[*field.column].type == CellType::decimal_comma) std::ranges::replace(text, ',', '.');
  } else if (field.formula) {
    if (const Value value = evaluate(field); !std::holds_alternative<Null>(value)) text = to_string(value);
  }
}

std::optional<Bytes> RowReader::size() const {
  if (!layout_.size.formula) return std::nullopt;
  const Value value = evaluate(layout_.size);
  if (std::holds_alternative<Null>(value)) return std::nullopt;
  const auto count = number_in(value);
  if (count && *count >= 0 && *count <= most_bytes) return Bytes{std::llround(*count)};
  refuse(layout_.size, "gives " + to_string(value), "it must give bytes, from 0 to 10^12");
}

Value RowReader::evaluate(const TraceField& field) const {
  const sql::Scope scope{message_, random_};
  const sql::Expression& expression = field.formula->expression;
  if (auto value = expression.evaluate(scope)) return std::move(*value);
  refuse(field, "fails: " + expression.explain_error(scope), "correct the row or the expression");
}

void RowReader::refuse(const TraceField& field, std::string_view fault, std::string_view remedy) const {
  throw BadInput(table_.where(),
                 fmt::format("`{}: {}` {}", field.key, field.formula->expression.text(), fault),
                 std::string(remedy));
}

}  // namespace brokersim
