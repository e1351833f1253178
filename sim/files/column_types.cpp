#include "sim/files/column_types.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "models/base/text.hpp"

namespace brokersim {
namespace {

constexpr auto text_bit = static_cast<unsigned>(CellType::text);

constexpr unsigned bits(std::initializer_list<CellType> types) {
  unsigned set = 0;
  for (const CellType type : types) set |= 1U << static_cast<unsigned>(type);
  return set;
}

constexpr unsigned local_dates = bits({CellType::day_first_date, CellType::month_first_date});
constexpr unsigned strings = local_dates | bits({CellType::zoned_date, CellType::plain_date, CellType::text});

bool is(std::string_view cell, CellType type) { return parse_cell(cell, type).has_value(); }
bool is_number(std::string_view cell) {
  return is(cell, CellType::decimal_point) || is(cell, CellType::decimal_comma);
}

/// What the cells so far say of one column.
struct Evidence {
  ColumnType column;
  unsigned possible = (2U << text_bit) - 1;  ///< a bit for each CellType
  bool mark_is_decimal = false;              ///< as some cell shows, in which it cannot group thousands
  bool strings_are_text = true;

  Evidence(const std::string& name, const TypeHints& hints)
      : strings_are_text(std::ranges::count(hints.numbers, Table::key_of(name), Table::key_of) == 0) {
    if (hints.date_order == DateOrder::day_first) possible &= ~bits({CellType::month_first_date});
    if (hints.date_order == DateOrder::month_first) possible &= ~bits({CellType::day_first_date});
  }

  void add(std::string_view cell, bool is_string, const Location& where) {
    if (cell.empty()) return;
    if (is_string && strings_are_text) {
      possible &= strings;
    } else {
      column.has_numbers = column.has_numbers || is_number(cell);
    }
    for (unsigned bit = 0; bit < text_bit; ++bit) {
      if ((possible >> bit & 1U) != 0 && !is(cell, static_cast<CellType>(bit))) possible &= ~(1U << bit);
    }
    const auto type = static_cast<CellType>(std::countr_zero(possible));
    if (type != column.type) column = {type, std::string(cell), where, column.has_numbers};
    mark_is_decimal =
        mark_is_decimal || (cell.find_first_of(".,") != cell.npos && !may_group_thousands(cell));
  }

  /// Dates that can be read in two ways stay text.
  [[nodiscard]] ColumnType verdict() const {
    ColumnType found = column;
    if (found.type == CellType::day_first_date && (possible & local_dates) == local_dates)
      found.type = CellType::text;
    return found;
  }
};

/// The mark in `1,234` or `1.234` is decimal if another cell shows it, or if nothing speaks against it.
void refuse_ambiguous_numbers(const Table& table, const std::vector<Evidence>& columns) {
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

std::vector<ColumnType> infer_types(Table& table, std::uint64_t rows, const TypeHints& hints) {
  std::vector<Evidence> columns;
  const auto add_new_columns = [&] {
    while (columns.size() < table.columns().size())
      columns.emplace_back(table.columns()[columns.size()].name, hints);
  };
  for (add_new_columns(); rows > 0 && table.next(); --rows) {
    add_new_columns();
    for (std::size_t index = 0; index < columns.size(); ++index)
      columns[index].add(table.cell(index), table.is_string(index), table.where());
  }
  refuse_ambiguous_numbers(table, columns);
  std::vector<ColumnType> types(columns.size());
  std::ranges::transform(columns, types.begin(), &Evidence::verdict);
  return types;
}

std::vector<ColumnType> infer_types(const TableFile& file, std::uint64_t rows) {
  TableReader table(file);
  return infer_types(table, rows, {});
}

Value read_cell(const Table& table, std::size_t column, CellType type) {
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
  if (is(cell, CellType::zoned_date) || is(cell, CellType::plain_date)) {
    return problem("is a date, but the cells above are not, or differ from it in having a zone",
                   "write dates throughout, all with a zone or all without");
  }
  if (is_number(cell)) {
    return problem(
        "is a number, but it is a string, or the cells above are not numbers or have another decimal mark",
        "write all of them alike");
  }
  if (type.has_numbers) {
    return problem("is not a number, as other cells there are",
                   "write numbers as 1234.5, without leading zeros, and leave a cell empty for no value");
  }
  const bool day_first = is(cell, CellType::day_first_date);
  const bool month_first = is(cell, CellType::month_first_date);
  if (day_first && month_first) {
    return problem("is ambiguous, as the day or the month may come first",
                   "give the trace `date_order: day_first` or `date_order: month_first`");
  }
  if (day_first || month_first) {
    return problem(fmt::format("has its {} first, against the cells above or the trace's `date_order`",
                               day_first ? "day" : "month"),
                   "write all dates alike, and make `date_order` agree");
  }
  return problem("is neither a number nor a date",
                 "write numbers as 1234.5, without leading zeros, and dates as 2026-04-03 09:30:00");
}

}  // namespace brokersim
