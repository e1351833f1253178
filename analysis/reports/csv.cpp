#include "analysis/reports/csv.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace brokersim {

void append_text(std::string& row, std::string_view text) {
  if (text.empty()) return;
  const bool quoted = std::ranges::any_of(
      text, [](char letter) { return letter == ',' || letter == '"' || letter == '\n' || letter == '\r'; });
  if (quoted) row += '"';
  const char first = text.front();
  if (first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r')
    row += '\'';
  if (!quoted) {
    row += text;
    return;
  }
  for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
  row += '"';
}

void append_number(std::string& row, std::uint64_t number) {
  const fmt::format_int digits(number);
  row.append(digits.data(), digits.size());
}

void append_seconds(std::string& row, Duration duration) {
  append_number(row, static_cast<std::uint64_t>(duration / 1s));
  if (duration % 1s == 0s) return;
  // A second is added to keep the leading zeros, and its digit gives way to the point.
  const fmt::format_int padded((duration % 1s + 1s).count());
  const std::string_view fraction(padded.data() + 1, padded.size() - 1);
  row += '.';
  row += fraction.substr(0, fraction.find_last_not_of('0') + 1);
}

}  // namespace brokersim
