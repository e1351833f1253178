#include "sim/import/notes.hpp"

#include <absl/strings/str_join.h>

namespace brokersim::importing {

Notes::Note& Notes::note(const Location& where, const std::string& text) {
  const auto [place, is_new] = places_.try_emplace(text, notes_.size());
  if (is_new) notes_.push_back({where, text});
  return notes_[place->second];
}

void Notes::add(const Location& where, const std::string& text) { ++note(where, text).count; }

void Notes::list(const Location& where, const std::string& heading, const std::string& item) {
  note(where, heading).items.insert(item);
}

std::vector<std::string> Notes::lines() const {
  std::vector<std::string> lines;
  for (const Note& each : notes_) {
    std::string& line = lines.emplace_back(to_string(Problem{each.where, "note: " + each.text}));
    if (!each.items.empty()) line += ": " + absl::StrJoin(each.items, ", ");
    if (each.count > 1) line += " (" + std::to_string(each.count) + " times)";
  }
  return lines;
}

}  // namespace brokersim::importing
