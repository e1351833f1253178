#include "models/sql/evaluator.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

namespace brokersim::sql {
namespace {

std::string describe(const Datum& datum) {
  constexpr auto types = spelled("", "the boolean ", "the integer ", "the double ", "the string ",
                                 "the time ", "the duration ", "");
  static_assert(types.size() == std::variant_size_v<Datum>);
  const std::string_view quote = std::holds_alternative<std::string_view>(datum) ? "'" : "";
  return fmt::format("{0}{1}{2}{1}", types[datum.index()], quote, excerpt(to_string(copy_of(datum))));
}

/// A version 4 GUID (SQL-14).
std::string new_id(Random& random) {
  const std::uint64_t high = random();
  const std::uint64_t low = random();
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32U, (high >> 16U) & 0xFFFFU,
                     high & 0xFFFU, 0x8000U | (low >> 50U), low & 0xFFFF'FFFF'FFFFU);
}

/// SQL-7 and SQL-9: OR stops at a `decisive` TRUE, and AND at FALSE.
Truth first_decisive(std::span<const Node> operands, Truth decisive, auto test) {
  Truth result = decisive == Truth::yes ? Truth::no : Truth::yes;
  for (const Node& operand : operands) {
    const Truth truth = test(operand);
    if (truth == decisive || truth == Truth::error) return truth;
    if (truth == Truth::unknown) result = truth;
  }
  return result;
}

}  // namespace

Datum Evaluator::user_property(PropertyName name) {
  const Value* found = scope_.message.properties.find(name);
  return found != nullptr ? view_of(*found) : Datum();
}

Datum Evaluator::value(const Node& node) {
  if (node.op == Op::constant) return std::get<Datum>(node.detail);
  if (node.op == Op::user_property) return user_property(std::get<PropertyName>(node.detail));
  return compute(node);
}

Datum Evaluator::compute(const Node& node) {
  switch (node.op) {
    case Op::system_property:
      return std::get<const SystemProperty*>(node.detail)->read(scope_, texts_);
    case Op::computed_property:
      return computed_property(node);
    case Op::new_id:
      return texts_.keep(new_id(scope_.random));
    case Op::arithmetic:
      return arithmetic(node);
    default: {
      const Datum operand = value(node.operands[0]);
      return checked(node, apply_sign(node.op == Op::minus ? '-' : '+', operand), {operand});
    }
  }
}

Datum Evaluator::computed_property(const Node& node) {
  const Datum name = value(node.operands[0]);
  if (is_null(name)) return name;
  const auto* text = std::get_if<std::string_view>(&name);
  if (text == nullptr) return fail(node, {"the name of a property must be a string"}, {name});
  const std::optional<PropertyName> known = PropertyName::existing(*text);
  return known ? user_property(*known) : Datum();
}

Datum Evaluator::arithmetic(const Node& node) {
  Datum result = value(node.operands[0]);
  for (const Node& operand : std::span(node.operands).subspan(1)) {
    const Datum right = value(operand);
    result = checked(node, calculate(result, operand.symbol, right, texts_), {result, right});
    if (is_fault(result)) break;
  }
  return result;
}

Truth Evaluator::test(const Node& node) {
  switch (node.op) {
    case Op::comparison: {
      const Datum left = value(node.operands[0]);
      return relate(node, left, std::get<Relation>(node.detail), value(node.operands[1]));
    }
    case Op::in:
      return in(node);
    case Op::like:
      return like(node);
    case Op::exists:
      return truth_of(exists(node.operands[0]));
    case Op::is_null:
      return truth_of(is_null(value(node.operands[0])));
    case Op::negation: {
      const Truth truth = test(node.operands[0]);
      return truth == Truth::yes || truth == Truth::no ? truth_of(truth == Truth::no) : truth;
    }
    default:
      return combine(node, truth_of(node.op == Op::any));
  }
}

Truth Evaluator::combine(const Node& node, Truth decisive) {
  return first_decisive(node.operands, decisive, [this](const Node& operand) { return test(operand); });
}

Truth Evaluator::relate(const Node& node, const Datum& left, Relation relation, const Datum& right) {
  const Truth truth = compare(left, relation, right);
  if (truth == Truth::error) {
    const bool alike = left.index() == right.index();
    fail(node, {alike ? "only numbers and times have an order" : "these types cannot be compared"},
         {left, right});
  }
  return truth;
}

Truth Evaluator::in(const Node& node) {
  const Datum left = value(node.operands[0]);
  return first_decisive(std::span(node.operands).subspan(1), Truth::yes,
                        [&](const Node& item) { return relate(node, left, Relation::equal, value(item)); });
}

Truth Evaluator::like(const Node& node) {
  const Datum subject = value(node.operands[0]);
  if (const auto* ready = std::get_if<const Pattern*>(&node.detail)) return like(node, subject, **ready);

  const Datum text = value(node.operands[1]);
  const std::optional<Datum> escape =
      node.operands.size() > 2 ? std::optional(value(node.operands[2])) : std::nullopt;
  const auto pattern = Pattern::compile(text, escape ? &*escape : nullptr);
  if (const auto* fault = std::get_if<Fault>(&pattern)) return fail(node, *fault, {text}), Truth::error;
  if (const auto* ready = std::get_if<Pattern>(&pattern)) return like(node, subject, *ready);
  return is_fault(subject) ? Truth::error : Truth::unknown;
}

Truth Evaluator::like(const Node& node, const Datum& subject, const Pattern& pattern) {
  if (const auto* text = std::get_if<std::string_view>(&subject)) return truth_of(pattern.matches(*text));
  if (is_null(subject)) return Truth::unknown;
  return fail(node, {"LIKE takes only strings"}, {subject}), Truth::error;
}

// SQL-8. A system property cannot be both present and null.
bool Evaluator::exists(const Node& property) {
  const auto* name = std::get_if<PropertyName>(&property.detail);
  return name != nullptr ? scope_.message.properties.find(*name) != nullptr : !is_null(value(property));
}

Datum Evaluator::checked(const Node& node, const Datum& result, std::initializer_list<Datum> operands) {
  return is_fault(result) ? fail(node, std::get<Fault>(result), operands) : result;
}

Fault Evaluator::fail(const Node& node, Fault fault, std::initializer_list<Datum> operands) {
  if (explanation_ != nullptr && explanation_->empty()) {
    std::string given;
    for (const Datum& operand : operands) given += (given.empty() ? "" : " and ") + describe(operand);
    *explanation_ = fmt::format("`{}` failed on {}: {}", excerpt(node.source), given, fault.reason);
  }
  return fault;
}

bool is_constant(const Node& node) {
  const bool reads = node.op >= Op::user_property && node.op <= Op::new_id;
  return !reads && std::ranges::all_of(node.operands, is_constant);
}

}  // namespace brokersim::sql
