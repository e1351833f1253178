#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

#include "models/base/failure.hpp"

namespace brokersim {

/// Streams the lines of a user's UTF-8 file, without its byte order mark and line ends.
class LineReader {
 public:
  static constexpr std::size_t longest_line = 1U << 20U;

  /// Throws BadInput at `named_at` if the file cannot be read.
  LineReader(const std::filesystem::path& file, const Location& named_at);

  /// Valid until the next call; nothing at the end. Throws BadInput for a line that is too long or not text.
  std::optional<std::string_view> next();

  /// Of the line last read.
  [[nodiscard]] const Location& where() const { return where_; }

 private:
  std::ifstream in_;
  std::vector<char> buffer_;
  char line_end_ = '\n';
  Location where_;
};

}  // namespace brokersim
