#pragma once

#include <memory>

#include "sim/files/table.hpp"

namespace brokersim {

/// Whether the file's name or its first line says that it holds JSON.
bool is_json(const TableFile& file);

/// Streams a file that has a JSON object on each line. A key is a column, and `{"a": {"b": 1}}` has the
/// column `a.b`. An array is its own text, and a key that is missing or null is an empty cell. The columns
/// start as `known`.
std::unique_ptr<Table> read_json_lines(const TableFile& file, const std::vector<Column>& known = {});

}  // namespace brokersim
