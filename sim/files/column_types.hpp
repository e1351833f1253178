#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "sim/files/cell.hpp"
#include "sim/files/table_reader.hpp"

namespace brokersim {

struct ColumnType {
  CellType type = CellType::integer;
  /// The first cell that ruled out the types before this one. It is the likely fault where they were meant.
  std::string decided_by;
  Location decided_at;
  bool has_numbers = false;  ///< though it may be text
};

/// What the user has said of a table.
struct TypeHints {
  std::vector<std::string> numbers;  ///< columns that hold numbers even where the file calls them strings
  std::optional<DateOrder> date_order;
};

/// The type of each column, judged by the first `rows` rows. Numbers that can be read in two ways are
/// BadInput.
std::vector<ColumnType> infer_types(Table& table, std::uint64_t rows, const TypeHints& hints);
std::vector<ColumnType> infer_types(const TableFile& file,
                                    std::uint64_t rows = std::numeric_limits<std::uint64_t>::max());

/// A cell of the current row; Null if it is empty. One of another type is BadInput.
Value read_cell(const Table& table, std::size_t column, CellType type);

/// Says why a column that should hold numbers or dates is text.
Problem why_text(const std::string& column, const ColumnType& type);

}  // namespace brokersim
