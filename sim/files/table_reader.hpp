#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/files/line_reader.hpp"

namespace brokersim {

/// A user's CSV file, and how to know its header.
struct TableFile {
  std::filesystem::path path;
  Location named_at;
  /// Names that the header may have. The line with most of them is the header, and those above are a title.
  std::vector<std::string> likely_columns;
};

struct Column {
  std::string name;  ///< as written
  std::size_t cell;  ///< its place in a row
};

class RowSplitter;

/// Streams the rows of a CSV file as people save them: see docs/traces.md. Every fault is BadInput with its
/// line.
class TableReader {
 public:
  explicit TableReader(const TableFile& file);
  ~TableReader();

  /// The columns that have a name.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }

  /// The index in `columns`. Letter case, spaces, `_` and `-` are ignored.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// Says that a column is missing, and lists those there are.
  [[nodiscard]] Problem no_column(std::string_view name, const Location& named_at) const;

  /// Moves to the next row that is not empty, or returns false at the end.
  bool next();
  /// Without quotes or the spaces around it. Valid until `next`.
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  /// The line on which the row starts.
  [[nodiscard]] const Location& where() const { return where_; }

 private:
  bool read_row();
  void read_header();

  LineReader lines_;
  Location where_;
  char delimiter_ = ',';
  std::unique_ptr<RowSplitter> row_;
  std::vector<Column> columns_;
};

}  // namespace brokersim
