#include "analysis/reports/terminal.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "models/base/text.hpp"

namespace brokersim {

void Terminal::put_line(std::string_view text, Tone tone) {
  constexpr std::array<std::string_view, 5> codes{"", "\033[1m", "\033[32m", "\033[1;31m", "\033[2m"};
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char letter) { return absl::ascii_iscntrl(letter); }, ' ');
  absl::StripTrailingAsciiWhitespace(&shown);
  const std::string_view code = colour_ ? codes.at(static_cast<std::size_t>(tone)) : "";
  out_ << code << shown << (code.empty() ? "\n" : "\033[0m\n");
}

void Terminal::put_item(std::string_view label, std::string_view text, Tone tone) {
  constexpr std::size_t room = 86;
  do {
    std::size_t cut = text.size() <= room ? text.size() : text.rfind(' ', room);
    if (cut == std::string_view::npos) cut = std::min(text.find(' '), text.size());
    line(fmt::format("{:<13} {}", label, text.substr(0, cut)), tone);
    text.remove_prefix(std::min(cut + 1, text.size()));
    label = {};
  } while (!text.empty());
}

void Terminal::table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
  }
  for (const Row& row : rows) {
    std::string text = fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    line(text, &row == &rows.front() ? Tone::faint : Tone::plain);
  }
}

}  // namespace brokersim
