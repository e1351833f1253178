#pragma once

#include <span>
#include <string>
#include <string_view>

namespace brokersim {

/// The form in which names that ignore case are compared (ENT-9, SEND-8).
std::string folded(std::string_view text);

/// Without the white space around it.
inline std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// The number of characters in UTF-8 text.
std::size_t characters(std::string_view text);

/// Whether `text` fits `pattern`, in which `*` is any run of characters. Case is ignored.
bool matches_pattern(std::string_view pattern, std::string_view text);

/// "did you mean X?" for the candidate that `word` is a slip for, or nothing if none is close.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace brokersim
