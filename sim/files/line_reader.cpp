#include "sim/files/line_reader.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include <boost/locale/utf.hpp>

namespace brokersim {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

bool is_utf8(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return true;
  namespace utf = boost::locale::utf;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, end))) return false;
  }
  return true;
}

LineReader::LineReader(const std::filesystem::path& file, const Location& named_at)
    : bytes_(file, named_at), where_(file.string(), 0) {
  refill();
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  // Spreadsheets on a Mac can end lines with CR alone.
  const auto has = [&](char byte) { return rest_.find(byte) != std::string_view::npos; };
  if (has('\r') && !has('\n')) line_end_ = '\r';
}

bool LineReader::refill() {
  if (!rest_.empty()) std::memmove(buffer_->data(), rest_.data(), rest_.size());
  const std::size_t added = bytes_.read(std::span(*buffer_).subspan(rest_.size()));
  rest_ = {buffer_->data(), rest_.size() + added};
  return added > 0;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = rest_.find(line_end_);
  if (end == std::string_view::npos && refill()) end = rest_.find(line_end_);
  if (rest_.empty()) return std::nullopt;
  if (where_.line == std::numeric_limits<int>::max())
    throw BadInput(where_, "the file has more lines than the limit of 2 billion", "split it");
  ++where_.line;
  std::string_view line = rest_.substr(0, end);
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  if (line.size() == buffer_->size())
    throw BadInput(where_, "the line is longer than the limit of 1MB", "give each row a line");
  if (line.find('\0') != line.npos || !is_utf8(line)) {
    throw BadInput(where_, "this is not UTF-8 text: it may be Windows-1252, UTF-16, a workbook or an archive",
                   "save it as UTF-8, which a spreadsheet calls CSV UTF-8");
  }
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace brokersim
