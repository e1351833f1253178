#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace brokersim {

enum class Tone { plain, strong, good, bad, faint };

/// What a summary is written on: a terminal, or a page.
class Sheet {
 public:
  using Row = std::vector<std::string>;

  virtual ~Sheet() = default;

  void line(std::string_view text = {}, Tone tone = Tone::plain) { put_line(text, tone); }

  /// Text beside a label. Without a label, it goes on from the last item.
  void item(std::string_view label, std::string_view text, Tone tone = Tone::plain) {
    put_item(label, text, tone);
  }

  /// The first row is the heading.
  virtual void table(const std::vector<Row>& rows) = 0;

 private:
  virtual void put_line(std::string_view text, Tone tone) = 0;
  virtual void put_item(std::string_view label, std::string_view text, Tone tone) = 0;
};

/// Lays out text for a terminal. Control characters in it become spaces, so users' text stays text.
class Terminal final : public Sheet {
 public:
  Terminal(std::ostream& out, bool colour) : out_(out), colour_(colour) {}

  /// Columns after the first are aligned to the right.
  void table(const std::vector<Row>& rows) override;

 private:
  void put_line(std::string_view text, Tone tone) override;
  /// Wraps the text to stay clear of the labels' column.
  void put_item(std::string_view label, std::string_view text, Tone tone) override;

  std::ostream& out_;
  bool colour_;
};

}  // namespace brokersim
