#include "sim/traces/row_reader.hpp"

#include <cmath>

#include <fmt/core.h>

#include "models/base/text.hpp"

namespace brokersim {
namespace {

constexpr double most_seconds = 9e9;
constexpr double most_bytes = 1e12;

std::optional<double> number_in(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* decimal = std::get_if<double>(&value)) return *decimal;
  return std::nullopt;
}

/// A double as large as a Unix time holds microseconds, and its further digits are noise.
Duration exact_seconds(double count) {
  const double whole = std::floor(count);
  const std::chrono::duration<double> fraction(count - whole);
  const std::chrono::seconds start(static_cast<std::int64_t>(whole));
  if (std::abs(count) > 1e8) return start + std::chrono::round<std::chrono::microseconds>(fraction);
  return start + std::chrono::round<Duration>(fraction);
}

}  // namespace

RowReader::RowReader(TraceSpec spec, std::unique_ptr<Records> records)
    : spec_(std::move(spec)), records_(std::move(records)) {
  if (!spec_.category) return;
  const sql::Expression& expression = spec_.category->expression;
  for (const PropertyName name : expression.properties()) {
    const std::string column = folded(name.spelling());
    const std::string text = folded(expression.text());
    if (text == column || text == fmt::format("[{}]", column)) category_column_ = name;
  }
}

bool RowReader::next(TraceRow& row) {
  if (!records_->next(message_.properties)) return false;
  ++message_.origin.number;
  row.offset = time();
  row.category = category();
  row.size = size();
  std::swap(row.properties, message_.properties);
  return true;
}

Duration RowReader::time() const {
  const Formula& formula = *spec_.time;
  const Value value = evaluate("time", formula);
  if (const auto* date = std::get_if<Time>(&value)) return date->time_since_epoch();
  if (const auto* duration = std::get_if<Duration>(&value)) return *duration;
  if (std::holds_alternative<Null>(value)) refuse("time", formula, "has no value", "fill in the empty cell");
  const auto count = number_in(value);
  if (!count) {
    refuse_text_columns(formula);
    refuse("time", formula, "gives " + to_string(value), "it must give seconds or a date");
  }
  if (!(std::abs(*count) <= most_seconds)) {
    refuse("time", formula, fmt::format("gives {}, which as seconds is over 285 years", to_string(value)),
           "if these are milliseconds, divide by 1000.0");
  }
  return exact_seconds(*count);
}

std::string RowReader::category() const {
  // As numbers, 1.1 and 1.10 would be one category.
  if (category_column_) return records_->spelling(*category_column_);
  if (!spec_.category) return {};
  const Value value = evaluate("category", *spec_.category);
  return std::holds_alternative<Null>(value) ? std::string() : to_string(value);
}

std::optional<Bytes> RowReader::size() const {
  if (!spec_.size) return std::nullopt;
  const Value value = evaluate("size", *spec_.size);
  if (std::holds_alternative<Null>(value)) return std::nullopt;
  const auto count = number_in(value);
  if (count && *count >= 0 && *count <= most_bytes) return Bytes{std::llround(*count)};
  if (!count) refuse_text_columns(*spec_.size);
  refuse("size", *spec_.size, "gives " + to_string(value), "it must give bytes, from 0 to 10^12");
}

Value RowReader::evaluate(std::string_view key, const Formula& formula) const {
  const sql::Scope scope{message_, random_};
  if (auto value = formula.expression.evaluate(scope)) return std::move(*value);
  // A category is often meant to be text, so there the text is not the likely fault.
  if (key != "category") refuse_text_columns(formula);
  refuse(key, formula, "fails: " + formula.expression.explain_error(scope),
         "correct the row or the expression");
}

void RowReader::refuse(std::string_view key, const Formula& formula, std::string_view fault,
                       std::string_view remedy) const {
  throw BadInput(records_->where(), fmt::format("`{}: {}` {}", key, formula.expression.text(), fault),
                 std::string(remedy));
}

void RowReader::refuse_text_columns(const Formula& formula) const {
  if (auto problem = records_->blame_text(formula.expression.properties()))
    throw BadInput({std::move(*problem)});
}

}  // namespace brokersim
