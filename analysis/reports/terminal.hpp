#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace brokersim {

enum class Tone { plain, strong, good, bad, faint };

/// Lays out text for a terminal. Control characters in it become spaces, so users' text stays text.
class Terminal {
 public:
  using Row = std::vector<std::string>;

  Terminal(std::ostream& out, bool colour) : out_(out), colour_(colour) {}

  void line(std::string_view text = {}, Tone tone = Tone::plain);

  /// Text beside a label, wrapped to stay clear of the labels' column.
  void item(std::string_view label, std::string_view text, Tone tone = Tone::plain);

  /// The first row is the heading. Columns after the first are aligned to the right.
  void table(const std::vector<Row>& rows);

 private:
  std::ostream& out_;
  bool colour_;
};

}  // namespace brokersim
