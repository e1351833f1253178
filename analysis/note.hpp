#pragma once

#include <bit>
#include <cstdint>

#include "analysis/ordering/violation.hpp"
#include "models/message/message.hpp"

namespace brokersim {

/// What a copy's latest successful or retried handler run made of it.
enum class Sequel : std::uint8_t { none, passed_on, retried };

/// The meaning of the byte that a message or a copy carries for the analysis.
class NoteView {
 public:
  enum Flag : Note {
    delivered = 0x08,
    processed = 0x10,
    in_throughput = 0x20,  ///< it was completed inside the window
  };

  explicit NoteView(Note& note) : note_(note) {}

  [[nodiscard]] bool has(Flag flag) const { return (note_ & flag) != 0; }
  void set(Flag flag) { note_ |= flag; }

  [[nodiscard]] Sequel sequel() const { return static_cast<Sequel>(field(sequel_bits)); }
  void set(Sequel sequel) { set_field(sequel_bits, static_cast<unsigned>(sequel)); }

  /// Whether the message has been processed, or lives on in a retry.
  [[nodiscard]] bool dealt_with() const { return has(processed) || sequel() == Sequel::retried; }

  /// The mark is where it first fell behind.
  [[nodiscard]] bool marked() const { return field(mark_bits) != 0; }
  [[nodiscard]] Cause cause() const { return static_cast<Cause>(field(mark_bits) - 1); }
  void mark_once(Cause cause) {
    if (!marked()) set_field(mark_bits, static_cast<unsigned>(cause) + 1);
  }
  void unmark() { set_field(mark_bits, 0); }

  /// A new copy inherits only the mark.
  void start_afresh() { note_ &= mark_bits; }

 private:
  static constexpr Note mark_bits = 0x07;
  static constexpr Note sequel_bits = 0xC0;
  static_assert(count_of<Cause> <= mark_bits);

  [[nodiscard]] unsigned field(unsigned bits) const { return (note_ & bits) >> std::countr_zero(bits); }
  void set_field(unsigned bits, unsigned value) {
    note_ = static_cast<Note>((note_ & ~bits) | (value << std::countr_zero(bits)));
  }

  Note& note_;
};

}  // namespace brokersim
