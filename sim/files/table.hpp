#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/failure.hpp"

namespace brokersim {

/// A user's table, and how to know its header.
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

/// Rows of text under named columns, whatever the file's format. Every fault is BadInput with its line.
class Table {
 public:
  static constexpr std::size_t most_columns = 1000;

  virtual ~Table() = default;

  /// Moves to the next row that is not empty, or returns false at the end.
  virtual bool next() = 0;
  /// Without quotes or the spaces around it. Valid until `next`.
  [[nodiscard]] virtual std::string_view cell(std::size_t column) const = 0;
  /// Whether the file itself says that the cell is text, as JSON does.
  [[nodiscard]] virtual bool is_string(std::size_t /*column*/) const { return false; }
  [[nodiscard]] virtual char delimiter() const { return ','; }

  /// The columns that have a name. A file without a header gains them as it is read.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// The line on which the row starts.
  [[nodiscard]] const Location& where() const { return where_; }

  /// The index in `columns`. If none has just this name, letter case, spaces, `_`, `-` and `.` are ignored.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// Says that a column is missing, and lists those there are.
  [[nodiscard]] Problem no_column(std::string_view name, const Location& named_at) const;

  /// Equal for the names that `find` takes as one.
  static std::string key_of(std::string_view name);

 protected:
  explicit Table(Location where) : where_(std::move(where)) {}

  void add_column(std::string_view name, std::size_t cell);
  void move_to(int line) { where_.line = line; }

 private:
  Location where_;
  std::vector<Column> columns_;
};

}  // namespace brokersim
