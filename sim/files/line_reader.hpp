#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "sim/files/byte_reader.hpp"

namespace brokersim {

bool is_utf8(std::string_view text);

/// Streams the lines of a user's UTF-8 file, plain or gzipped, without its byte order mark and line ends.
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
  using Buffer = std::array<char, longest_line + 2>;

  /// Reads on after `rest_`, and returns false if that adds nothing.
  bool refill();

  ByteReader bytes_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::string_view rest_;  ///< what is unread in `buffer_`
  char line_end_ = '\n';
  Location where_;
};

}  // namespace brokersim
