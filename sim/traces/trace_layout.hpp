#pragma once

#include <memory>

#include "sim/files/column_types.hpp"
#include "sim/traces/trace_file.hpp"

namespace brokersim {

/// A key of a trace that is an expression over its columns.
struct TraceField {
  std::string_view key;
  std::optional<Formula> formula;
  std::optional<std::size_t> column;  ///< where the expression is just that
};

/// A trace's columns, and what the scenario makes of them.
struct TraceLayout {
  struct Name {
    PropertyName name;
    std::size_t column;
  };

  /// Judges by the first `rows` rows. A column that is missing, or is text where a number is needed, is
  /// BadInput.
  TraceLayout(const TraceSpec& spec, std::uint64_t rows);

  [[nodiscard]] std::unique_ptr<Table> open() const;

  TableFile file;
  bool is_json_lines = false;
  std::vector<Column> columns;
  std::vector<ColumnType> types;
  std::vector<Name> names;          ///< the properties that a row gives
  std::vector<Name> checked_names;  ///< those that can be wrong, or that the expressions below need
  TimeUnit unit;
  TraceField time, size, category, session_id, to;
};

}  // namespace brokersim
