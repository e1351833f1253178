#pragma once

#include <forward_list>
#include <string>
#include <string_view>
#include <variant>

#include "models/base/overloaded.hpp"
#include "models/message/value.hpp"

namespace brokersim::sql {

/// A run-time error (RULE-8). It is a value, because a run may meet one in every message.
struct Fault {
  std::string_view reason;
};

/// What an expression gives: a `Value` that views its text, or a fault. Null is UNKNOWN (SQL-6).
using Datum = std::variant<Null, bool, std::int64_t, double, std::string_view, Time, Duration, Fault>;

/// Owns the strings that no message holds, for as long as they are viewed.
class Texts {
 public:
  std::string_view keep(std::string text) { return texts_.emplace_front(std::move(text)); }

  /// `left` is used up: a chain of `+` grows one string.
  std::string_view join(std::string_view left, std::string_view right) {
    if (texts_.empty() || texts_.front().data() != left.data()) texts_.emplace_front(left);
    return texts_.front() += right;
  }

 private:
  std::forward_list<std::string> texts_;
};

inline bool is_null(const Datum& datum) { return std::holds_alternative<Null>(datum); }
inline bool is_fault(const Datum& datum) { return std::holds_alternative<Fault>(datum); }

inline Datum view_of(const Value& value) {
  return std::visit([](const auto& held) { return Datum(held); }, value);
}

/// A fault becomes null.
inline Value copy_of(const Datum& datum) {
  return std::visit(Overloaded{[](Fault /*unused*/) { return Value(); },
                               [](std::string_view text) { return Value(std::string(text)); },
                               [](auto held) { return Value(held); }},
                    datum);
}

}  // namespace brokersim::sql
