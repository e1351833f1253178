#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <csv.h>

namespace brokersim {

/// Splits the lines of one row into cells, with libcsv.
class RowSplitter {
 public:
  enum class State : std::uint8_t { whole, inside_quotes, stray_quote };

  explicit RowSplitter(char delimiter);
  RowSplitter(const RowSplitter&) = delete;
  RowSplitter& operator=(const RowSplitter&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  /// Starts a row, or continues one that was left `inside_quotes`. The cells may point into `line`.
  State add_line(std::string_view line);

  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  /// Without quotes or the spaces around it.
  [[nodiscard]] std::string_view operator[](std::size_t cell) const { return cells_[cell]; }
  /// Whether this cell and all after it are empty.
  [[nodiscard]] bool empty_from(std::size_t cell) const {
    while (cell < size() && cells_[cell].empty()) ++cell;
    return cell == size();
  }

 private:
  void split_unquoted(std::string_view line);
  bool parse(std::string_view text);

  char delimiter_;
  std::vector<std::string_view> cells_;
  csv_parser parser_{};
  std::string text_;
  std::vector<std::size_t> starts_{0};
  bool ended_ = true;
};

}  // namespace brokersim
