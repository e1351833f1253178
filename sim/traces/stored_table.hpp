#pragma once

#include <deque>

#include "models/base/time.hpp"
#include "sim/files/table.hpp"

namespace brokersim {

/// Rows kept in memory, as the text of their cells.
class StoredTable final : public Table {
 public:
  /// Takes the columns and the file of `source`, and none of its rows.
  explicit StoredTable(const Table& source);

  /// Keeps the current row of `source`.
  void add(const Table& source, Duration time);
  /// By time, and then by line.
  void sort();
  void rewind() { next_ = 0; }

  bool next() override;
  [[nodiscard]] std::string_view cell(std::size_t column) const override { return cells_[column]; }

 private:
  struct Row {
    Duration time;
    const char* text;
    std::uint32_t size;
    int line;
  };

  // Neither moves or copies what it holds as it grows.
  std::deque<std::string> blocks_;
  std::deque<Row> rows_;

  std::size_t next_ = 0;
  std::vector<std::string_view> cells_;
};

}  // namespace brokersim
