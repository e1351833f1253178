#include "analysis/reports/markup.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

namespace brokersim {

std::string escape_markup(std::string_view text) {
  std::string escaped = absl::StrReplaceAll(
      std::string(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
  // XML has no way to write most control characters.
  std::ranges::replace_if(
      escaped,
      [](char byte) { return byte != '\n' && absl::ascii_iscntrl(static_cast<unsigned char>(byte)); }, ' ');
  return escaped;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char byte) {
    return absl::ascii_isalnum(static_cast<unsigned char>(byte)) ||
           std::string_view("_-+=.,/:@%").find(byte) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + absl::StrReplaceAll(std::string(text), {{"'", R"('\'')"}}) + "'";
}

}  // namespace brokersim
