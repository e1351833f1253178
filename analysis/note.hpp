#pragma once

#include <bit>
#include <cstdint>

#include "analysis/ordering/violation.hpp"
#include "models/message/message.hpp"

namespace brokersim {

/// What a copy's latest successful or retried handler run made of it.
enum class Sequel : std::uint8_t { none, passed_on, retried };

/// Where a copy's latest delivery stands at its client.
enum class Custody : std::uint8_t { buffered, running, handled, ignored, interrupted };

/// The meaning of the note that a message or a copy carries for the analysis.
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

  [[nodiscard]] Custody custody() const { return static_cast<Custody>(field(custody_bits)); }
  void set(Custody custody) { set_field(custody_bits, static_cast<unsigned>(custody)); }

  /// How often it came back from a handler with no delivery counted. The count stops at `most_free_returns`.
  static constexpr unsigned most_free_returns = 31;
  [[nodiscard]] unsigned free_returns() const { return field(return_bits); }
  void add_free_return() {
    if (free_returns() < most_free_returns) set_field(return_bits, free_returns() + 1);
  }

  /// A new copy inherits only the mark.
  void start_afresh() { note_ &= mark_bits; }

 private:
  static constexpr Note mark_bits = 0x07;
  static constexpr Note sequel_bits = 0xC0;
  static constexpr Note custody_bits = 0x0700;
  static constexpr Note return_bits = 0xF800;
  static_assert(count_of<Cause> <= mark_bits);

  [[nodiscard]] unsigned field(unsigned bits) const { return (note_ & bits) >> std::countr_zero(bits); }
  void set_field(unsigned bits, unsigned value) {
    note_ = static_cast<Note>((note_ & ~bits) | (value << std::countr_zero(bits)));
  }

  Note& note_;
};

}  // namespace brokersim
