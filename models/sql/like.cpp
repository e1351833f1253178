#include "models/sql/like.hpp"

#include "models/base/text.hpp"

namespace brokersim::sql {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The place `count` UTF-8 characters after `at`, or `nowhere`.
std::size_t skip(std::string_view text, std::size_t at, std::size_t count) {
  for (; count > 0; --count) {
    if (at++ == text.size()) return nowhere;
    while (at < text.size() && characters(text.substr(at, 1)) == 0) ++at;
  }
  return at;
}

}  // namespace

std::variant<Pattern, Null, Fault> Pattern::compile(const Datum& pattern, const Datum* escape) {
  const auto* text = std::get_if<std::string_view>(&pattern);
  const auto* mark = std::get_if<std::string_view>(escape);
  if (text == nullptr && !is_null(pattern)) return Fault{"a LIKE pattern must be a string"};
  if (escape != nullptr && !is_null(*escape) && (mark == nullptr || characters(*mark) != 1)) {
    return Fault{"ESCAPE must be a string of one character"};
  }
  if (text == nullptr || (escape != nullptr && mark == nullptr)) return Null{};

  Pattern result;
  Piece* piece = &result.pieces_.emplace_back();
  for (std::string_view rest = *text; !rest.empty(); rest.remove_prefix(1)) {
    if (mark != nullptr && rest.starts_with(*mark)) {
      rest.remove_prefix(mark->size());
      if (rest.empty()) return Fault{"the LIKE pattern ends in its ESCAPE character"};
    } else if (rest.front() == '%' || rest.front() == '_') {
      if (!piece->plain.empty()) piece = &result.pieces_.emplace_back();
      piece->floats |= rest.front() == '%';
      piece->skipped += rest.front() == '_' ? 1U : 0U;
      continue;
    }
    piece->plain += rest.front();
  }
  return result;
}

// After a mismatch only the latest `%` needs to take more, so the time is at most text times pattern.
bool Pattern::matches(std::string_view text) const {
  const Piece* const end = pieces_.data() + pieces_.size();
  const Piece* piece = pieces_.data();
  const Piece* floating = nullptr;
  std::size_t floating_at = 0;
  for (std::size_t at = 0; piece != end || at != text.size(); ++piece) {
    if (piece != end) at = skip(text, at, piece->skipped);
    if (at == nowhere) return false;
    if (piece == end || !(piece->floats || text.substr(at).starts_with(piece->plain))) {
      if (floating == nullptr) return false;
      piece = floating;
      at = floating_at + 1;
    }
    if (piece->floats) {
      if (piece->plain.empty()) return true;
      floating = piece;
      floating_at = at = text.find(piece->plain, at);
      if (at == nowhere) return false;
    }
    at += piece->plain.size();
  }
  return true;
}

}  // namespace brokersim::sql
