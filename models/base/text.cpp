#include "models/base/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <absl/strings/ascii.h>

namespace brokersim {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

char lower(char letter) { return absl::ascii_tolower(static_cast<unsigned char>(letter)); }

}  // namespace

std::string folded(std::string_view text) {
  std::string result(text);
  absl::AsciiStrToLower(&result);
  return result;
}

std::size_t characters(std::string_view text) {
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
  std::size_t next = 0;
  std::size_t star = std::string_view::npos;
  std::size_t star_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (next < pattern.size() && pattern[next] == '*') {
      star = next++;
      star_end = at;
    } else if (next < pattern.size() && lower(pattern[next]) == lower(text[at])) {
      ++next;
      ++at;
    } else if (star != std::string_view::npos) {
      next = star + 1;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string typed = folded(word.substr(0, 300));
  std::size_t closest = std::max<std::size_t>(2, typed.size() / 3) + 1;
  std::string_view best;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(typed, folded(candidate));
    if (distance < std::min(closest, typed.size())) {
      closest = distance;
      best = candidate;
    }
  }
  return best.empty() ? "" : "did you mean " + std::string(best) + "?";
}

}  // namespace brokersim
