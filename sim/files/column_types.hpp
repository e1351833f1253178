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
};

/// The type of each column, judged by the first `rows` rows. Numbers that can be read in two ways are
/// BadInput.
std::vector<ColumnType> infer_types(const TableFile& file,
                                    std::uint64_t rows = std::numeric_limits<std::uint64_t>::max());

/// A cell of the current row; Null if it is empty. One of another type is BadInput.
Value read_cell(const TableReader& table, std::size_t column, CellType type);

/// Says why a column that should hold numbers or dates is text.
Problem why_text(const std::string& column, const ColumnType& type);

}  // namespace brokersim
