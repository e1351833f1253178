#include "sim/files/column_types.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "models/base/text.hpp"

namespace brokersim {
namespace {

constexpr auto text_bit = static_cast<unsigned>(CellType::text);

/// What the cells so far say of one column.
struct Evidence {
  ColumnType column;
  unsigned possible = (2U << text_bit) - 1;  ///< a bit for each CellType
  bool mark_is_decimal = false;              ///< as some cell shows, in which it cannot group thousands

  void add(std::string_view cell, const Location& where) {
    if (cell.empty()) return;
    for (unsigned bit = 0; bit < text_bit; ++bit) {
      if ((possible >> bit & 1U) != 0 && !parse_cell(cell, static_cast<CellType>(bit)))
        possible &= ~(1U << bit);
    }
    const auto type = static_cast<CellType>(std::countr_zero(possible));
    if (type != column.type) column = {type, std::string(cell), where};
    mark_is_decimal =
        mark_is_decimal || (cell.find_first_of(".,") != cell.npos && !may_group_thousands(cell));
  }
};

/// The mark in `1,234` or `1.234` is decimal if another cell shows it, or if nothing speaks against it.
void refuse_ambiguous_numbers(const TableReader& table, const std::vector<Evidence>& columns) {
  const auto used = [&](CellType mark) {
    return std::ranges::any_of(columns, [&](const Evidence& each) { return each.column.type == mark; });
  };
  const auto shown = [&](CellType mark) {
    return std::ranges::any_of(
        columns, [&](const Evidence& each) { return each.column.type == mark && each.mark_is_decimal; });
  };
  const bool comma_in_doubt =
      !shown(CellType::decimal_comma) && (table.delimiter() != ';' || used(CellType::decimal_point));
  const bool point_in_doubt = !shown(CellType::decimal_point) && used(CellType::decimal_comma);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ColumnType& column = columns[index].column;
    const bool in_doubt = (column.type == CellType::decimal_comma && comma_in_doubt) ||
                          (column.type == CellType::decimal_point && point_in_doubt);
    if (in_doubt && may_group_thousands(column.decided_by)) {
      throw BadInput(
          column.decided_at,
          fmt::format("'{}' in column '{}' is ambiguous: its mark may be decimal or may group thousands",
                      column.decided_by, table.columns()[index].name),
          "write numbers with a decimal point and no grouping");
    }
  }
}

}  // namespace

std::vector<ColumnType> infer_types(const TableFile& file, std::uint64_t rows) {
  TableReader table(file);
  std::vector<Evidence> columns(table.columns().size());
  for (; rows > 0 && table.next(); --rows) {
    for (std::size_t index = 0; index < columns.size(); ++index)
      columns[index].add(table.cell(index), table.where());
  }
  refuse_ambiguous_numbers(table, columns);
  std::vector<ColumnType> types(columns.size());
  std::ranges::transform(columns, types.begin(), &Evidence::column);
  return types;
}

Value read_cell(const TableReader& table, std::size_t column, CellType type) {
  const std::string_view cell = table.cell(column);
  if (cell.empty()) return Null{};
  if (auto value = parse_cell(cell, type)) return std::move(*value);
  throw BadInput(
      table.where(),
      fmt::format("'{}' is unlike the other cells of column '{}'", cell, table.columns()[column].name),
      "leave the file unchanged while it is in use");
}

Problem why_text(const std::string& column, const ColumnType& type) {
  const std::string_view cell = type.decided_by;
  const auto problem = [&](std::string_view fault, const char* remedy) {
    return Problem{type.decided_at, fmt::format("'{}' in column '{}' {}", cell, column, fault), remedy};
  };
  const auto is = [&](CellType wanted) { return parse_cell(cell, wanted).has_value(); };
  if (is(CellType::zoned_date) || is(CellType::plain_date)) {
    return problem("is a date, but the cells above are not, or differ from it in having a zone",
                   "write dates throughout, all with a zone or all without");
  }
  if (is(CellType::decimal_point) || is(CellType::decimal_comma)) {
    return problem("is a number, but the cells above are not, or have another decimal mark",
                   "write all of them alike");
  }
  if (matches_pattern("*/*/*", cell) || matches_pattern("*.*.20*", cell)) {
    return problem("is not an ISO date, so the order of day and month is ambiguous",
                   "write dates as 2026-04-03 09:30:00");
  }
  return problem("is neither a number nor a date",
                 "write numbers as 1234.5, without leading zeros, and dates as 2026-04-03 09:30:00");
}

}  // namespace brokersim
