#include "models/sql/operators.hpp"

#include <cmath>
#include <compare>
#include <concepts>
#include <limits>

namespace brokersim::sql {
namespace {

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);
template <class T>
concept Number = OneOf<T, std::int64_t, double>;

using Limits = std::numeric_limits<std::int64_t>;

constexpr Fault wrong_types{"the operator does not take these types"};
constexpr auto longest_string = static_cast<std::size_t>((32_KB).count);  // SEND-3

bool holds(std::partial_ordering order, Relation relation) {
  switch (relation) {
    case Relation::equal:
      return std::is_eq(order);
    case Relation::unequal:
      return std::is_neq(order);
    case Relation::less:
      return std::is_lt(order);
    case Relation::at_most:
      return std::is_lteq(order);
    case Relation::greater:
      return std::is_gt(order);
    case Relation::at_least:
      break;
  }
  return std::is_gteq(order);
}

/// Overflow wraps round, as it does in C#, except in a division.
Datum on_integers(std::int64_t left, char symbol, std::int64_t right) {
  const auto left_bits = static_cast<std::uint64_t>(left);
  const auto right_bits = static_cast<std::uint64_t>(right);
  if (symbol == '+') return static_cast<std::int64_t>(left_bits + right_bits);
  if (symbol == '-') return static_cast<std::int64_t>(left_bits - right_bits);
  if (symbol == '*') return static_cast<std::int64_t>(left_bits * right_bits);
  if (right == 0) return Fault{"division by zero"};
  if (left == Limits::min() && right == -1) return Fault{"the quotient does not fit in 64 bits"};
  return symbol == '/' ? left / right : left % right;
}

double on_doubles(double left, char symbol, double right) {
  if (symbol == '+') return left + right;
  if (symbol == '-') return left - right;
  if (symbol == '*') return left * right;
  return symbol == '/' ? left / right : std::fmod(left, right);
}

Duration span_of(Duration duration) { return duration; }
Duration span_of(Time time) { return time.time_since_epoch(); }

/// A sum or difference is held within `forever` either way, so that a time plus `forever` is `never`.
Duration on_spans(Duration left, char symbol, Duration right) {
  const __int128 exact = __int128{left.count()} + (symbol == '+' ? 1 : -1) * __int128{right.count()};
  if (exact > Limits::max()) return forever;
  return exact < -Limits::max() ? -forever : Duration{static_cast<std::int64_t>(exact)};
}

/// SQL-3
template <class Left, class Right>
Datum on_times(Left left, char symbol, Right right) {
  if (symbol != '+' && symbol != '-') return wrong_types;
  const Duration span = on_spans(span_of(left), symbol, span_of(right));
  const int times = int{std::same_as<Left, Time>} + (symbol == '+' ? 1 : -1) * int{std::same_as<Right, Time>};
  if (times == 0) return span;
  return times == 1 ? Datum(Time(span)) : wrong_types;
}

}  // namespace

Truth compare(const Datum& left, Relation relation, const Datum& right) {
  const auto by_type = [relation]<class Left, class Right>(const Left& a, const Right& b) {
    if constexpr (OneOf<Fault, Left, Right>) {
      return Truth::error;
    } else if constexpr (OneOf<Null, Left, Right>) {
      return Truth::unknown;
    } else if constexpr (std::same_as<Left, Right> && OneOf<Left, bool, std::string_view>) {
      if (relation != Relation::equal && relation != Relation::unequal) return Truth::error;
      return truth_of((a == b) == (relation == Relation::equal));
    } else if constexpr (std::same_as<Left, Right>) {
      return truth_of(holds(a <=> b, relation));
    } else if constexpr (Number<Left> && Number<Right>) {
      return truth_of(holds(static_cast<double>(a) <=> static_cast<double>(b), relation));
    } else {
      return Truth::error;
    }
  };
  return std::visit(by_type, left, right);
}

Datum calculate(const Datum& left, char symbol, const Datum& right, Texts& texts) {
  const auto by_type = [&]<class Left, class Right>(const Left& a, const Right& b) -> Datum {
    if constexpr (OneOf<Fault, Left, Right>) {
      return is_fault(left) ? left : right;
    } else if constexpr (OneOf<Null, Left, Right>) {
      return Null{};
    } else if constexpr (std::same_as<Left, std::int64_t> && std::same_as<Right, std::int64_t>) {
      return on_integers(a, symbol, b);
    } else if constexpr (Number<Left> && Number<Right>) {
      return on_doubles(static_cast<double>(a), symbol, static_cast<double>(b));
    } else if constexpr (OneOf<Left, Time, Duration> && OneOf<Right, Time, Duration>) {
      return on_times(a, symbol, b);
    } else if constexpr (std::same_as<Left, std::string_view> && std::same_as<Right, std::string_view>) {
      if (symbol != '+') return wrong_types;
      if (a.size() + b.size() > longest_string) return Fault{"the joined string is over the limit of 32KB"};
      return texts.join(a, b);
    } else {
      return wrong_types;
    }
  };
  return std::visit(by_type, left, right);
}

Datum apply_sign(char symbol, const Datum& operand) {
  return std::visit(Overloaded{[&](std::int64_t number) { return on_integers(0, symbol, number); },
                               [&](double number) { return Datum(symbol == '-' ? -number : number); },
                               [&](Duration span) { return Datum(on_spans(0s, symbol, span)); },
                               [&](auto /*unused*/) {
                                 return is_null(operand) || is_fault(operand) ? operand : wrong_types;
                               }},
                    operand);
}

}  // namespace brokersim::sql
