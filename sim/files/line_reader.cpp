#include "sim/files/line_reader.hpp"

#include <cerrno>
#include <system_error>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>

namespace brokersim {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_text(std::string_view line) {
  if (line.find('\0') != std::string_view::npos) return false;
  unsigned char bits = 0;
  for (const char byte : line) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return true;
  namespace utf = boost::locale::utf;
  for (const char *at = line.data(), *end = at + line.size(); at != end;) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, end))) return false;
  }
  return true;
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& file, const Location& named_at)
    : buffer_(longest_line + 1), where_(file.string(), 0) {
  // Files are read more than once, which a pipe does not allow.
  std::error_code error;
  if (std::filesystem::is_regular_file(file, error)) {
    in_.open(file, std::ios::binary);
    if (!in_) error.assign(errno, std::generic_category());
  }
  if (!in_.is_open()) {
    const std::string reason = error ? error.message() : "it is not a regular file";
    throw BadInput(named_at, fmt::format("cannot read {}: {}", file.string(), reason), "check the path");
  }

  // Spreadsheets on a Mac can end lines with CR alone.
  in_.read(buffer_.data(), 1 << 16);
  const std::string_view head(buffer_.data(), static_cast<std::size_t>(in_.gcount()));
  const auto has = [&](char byte) { return head.find(byte) != std::string_view::npos; };
  if (has('\r') && !has('\n')) line_end_ = '\r';
  in_.clear();
  in_.seekg(head.starts_with(byte_order_mark) ? std::ssize(byte_order_mark) : 0);
}

std::optional<std::string_view> LineReader::next() {
  in_.getline(buffer_.data(), std::ssize(buffer_), line_end_);
  if (in_.bad()) throw BadInput(where_, "the file could not be read to its end", "check its disk");
  if (in_.gcount() == 0) return std::nullopt;
  ++where_.line;
  std::string_view line(buffer_.data(), static_cast<std::size_t>(in_.gcount()) - (in_.good() ? 1 : 0));
  if (!is_text(line)) throw BadInput(where_, "this is not UTF-8 text", "save the file as CSV in UTF-8");
  if (in_.fail()) throw BadInput(where_, "the line is longer than the limit of 1MB", "give each row a line");
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace brokersim
