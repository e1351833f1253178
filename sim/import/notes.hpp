#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "models/base/failure.hpp"

namespace brokersim::importing {

/// What an import skipped, guessed or adjusted. A note that comes up again is counted, not repeated.
class Notes {
 public:
  void add(const Location& where, const std::string& text);
  /// Gathers `item` into the one line that begins with `heading`.
  void list(const Location& where, const std::string& heading, const std::string& item);

  /// `file:line: note: text`, in the order in which they first came up.
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Note {
    Location where;
    std::string text;
    std::size_t count = 0;
    std::set<std::string> items;
  };

  Note& note(const Location& where, const std::string& text);

  std::vector<Note> notes_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace brokersim::importing
