#include "models/sql/builder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include "models/base/text.hpp"
#include "models/sql/evaluator.hpp"

namespace brokersim::sql {
namespace {

constexpr std::size_t longest_rule = 1024;  // RULE-9
constexpr std::size_t most_rule_steps = 32;
constexpr std::size_t longest_text = 65536;
constexpr int deepest_nesting = 128;

/// Habits from other languages, and what to write instead.
constexpr auto slips = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"==", "write a single ="},
    {"&&", "write AND"},
    {"||", "write OR, or + to join strings"},
    {"!", "write NOT, or != between two values"},
    {"between ", "write two comparisons, as in n >= 1 AND n <= 5"},
});

/// From the start of the earlier to the end of the later, without trailing blanks.
std::string_view spanning(std::string_view one, std::string_view other) {
  const std::string_view both(std::min(one.data(), other.data()),
                              std::max(one.data() + one.size(), other.data() + other.size()));
  return both.substr(0, both.find_last_not_of(" \t\r\n") + 1);
}

/// SQL-2: without its delimiters, and with each doubled one single.
std::string unquoted(std::string_view source) {
  std::string text;
  for (std::size_t at = 1; at + 1 < source.size(); at += source[at] == source.back() ? 2U : 1U)
    text += source[at];
  return text;
}

bool is_plain_name(std::string_view word) {
  if (std::ranges::all_of(word, [](char byte) { return (byte & 0x80) == 0; })) return true;
  static const RE2 unicode_name(R"(\pL[\pL\pM\p{Nd}_]*)");
  return RE2::FullMatch(word, unicode_name);
}

}  // namespace

Builder::Builder(Program& program, Dialect dialect, const Parameters& parameters)
    : program_(program), dialect_(dialect), parameters_(parameters), used_(parameters.size()) {
  const std::size_t limit = dialect == Dialect::rule ? longest_rule : longest_text;
  if (const std::size_t length = characters(program.text); length > limit) {
    throw SyntaxError{fmt::format("the text has {} characters, and the limit is {}", length, limit),
                      "shorten it, for example with IN (...), or split it up"};
  }
}

void Builder::constant(std::string_view source, Datum datum) { push(source, Op::constant).detail = datum; }

void Builder::number(std::string_view source) {
  const auto read = [&](auto number, std::string_view cause, std::string_view remedy) {
    const std::errc error = std::from_chars(source.data(), source.data() + source.size(), number).ec;
    if (error != std::errc{}) refuse(source.data(), cause, remedy);
    constant(source, number);
  };
  if (source.find_first_of(".eE") == std::string_view::npos) {
    read(std::int64_t{}, "the integer does not fit in 64 bits", "add .0 to make it a double, or quote it");
  } else {
    read(double{}, "the number is beyond the range of a double", "keep it between 1e-308 and 1e308");
  }
}

void Builder::string(std::string_view source) { constant(source, program_.strings.keep(unquoted(source))); }

void Builder::parameter(std::string_view source) {
  const auto found = std::ranges::find(parameters_, source.substr(1), &Parameters::value_type::first);
  if (found == parameters_.end()) {
    refuse(source.data(), fmt::format("the parameter {} has no value", excerpt(source)),
           "give it one, or write the value in its place");
  }
  used_[static_cast<std::size_t>(found - parameters_.begin())] = true;
  const auto* text = std::get_if<std::string>(&found->second);
  constant(source, text != nullptr ? program_.strings.keep(*text) : view_of(found->second));
}

void Builder::scope(std::string_view source) { scope_ = source; }

void Builder::property(std::string_view source) {
  const std::string name = name_in(source);
  const std::string_view written = std::exchange(scope_, {});
  const std::string scope = folded(written);
  Node& node = push(scope.empty() ? source : spanning(written, source), Op::user_property);
  node.is_name = true;
  if (scope.empty() || scope == "user") {
    node.detail = PropertyName(name);
  } else if (scope == "sys" || scope == "sim") {
    node.op = Op::system_property;
    node.detail = &system_property(written.data(), scope + "." + name);
  } else {
    refuse(written.data(), fmt::format("{} is not a scope", excerpt(written)),
           "write sys. or user., or put a name that has dots in [brackets]");
  }
}

std::string Builder::name_in(std::string_view source) const {
  if (source.front() == '[' || source.front() == '"') {
    if (source.size() == 2) refuse(source.data(), "the name is empty", "write an empty string as ''");
    return unquoted(source);
  }
  if (!is_plain_name(source)) {
    refuse(source.data(), "a name has a character that is not a letter, a digit or _",
           "use plain spaces and straight 'quotes', or put the name in [brackets]");
  }
  return std::string(source);
}

const SystemProperty& Builder::system_property(const char* place, const std::string& name) const {
  std::vector<std::string_view> known;
  for (const SystemProperty& property : system_properties()) {
    const bool visible = property.dialect <= dialect_;
    if (folded(property.name) == folded(name)) {
      if (visible) return property;
      refuse(place, fmt::format("a subscription rule cannot see {}", property.name),
             "have the sender put the value in an application property");
    }
    if (visible) known.push_back(property.name);
  }
  const std::string near = suggestion(name, known);
  refuse(place, fmt::format("{} is not a system property", excerpt(name)),
         near.empty()
             ? "use one of " +
                   absl::StrJoin(known, ", ", [](std::string* list, std::string_view item) { *list += item; })
             : near);
}

void Builder::new_id(std::string_view source) { push(source, Op::new_id); }

void Builder::group(std::string_view source) {
  stack_.back().source = spanning(source, source);
  stack_.back().is_name = false;
}

void Builder::wrap(std::string_view source, Op op) {
  Node operand = pop_operand_of(op);
  push(spanning(source, operand.source), op).operands.push_back(std::move(operand));
}

void Builder::append(std::string_view source) {
  Node operand = pop_value();
  stack_.back().source = spanning(stack_.back().source, source);
  stack_.back().operands.push_back(std::move(operand));
}

// A chain is evaluated from the left, so a left operand of the same kind can simply grow.
void Builder::chain(std::string_view source, Op op) {
  Node right = pop();
  if (stack_.back().op != op) wrap(source, op);
  stack_.push_back(std::move(right));
  right = pop_operand_of(op);
  right.symbol = source.front();
  stack_.back().source = spanning(stack_.back().source, source);
  stack_.back().operands.push_back(std::move(right));
}

void Builder::comparison(std::string_view source, Relation relation) {
  Node right = pop_value();
  wrap(source, Op::comparison);
  stack_.back().detail = relation;
  stack_.back().operands.push_back(std::move(right));
}

void Builder::computed_property(std::string_view source) {
  wrap(source, Op::computed_property);
  Node& node = stack_.back();
  if (const auto* name = std::get_if<std::string_view>(std::get_if<Datum>(&node.operands[0].detail))) {
    node = Node{.op = Op::user_property, .detail = PropertyName(*name), .source = node.source};
  }
}

// A constant pattern is checked and compiled now (RULE-10).
void Builder::like(std::string_view source) {
  Node& node = stack_.back();
  const std::span<const Node> parts = std::span(node.operands).subspan(1);
  const EmptyScope empty;
  Evaluator evaluator(empty.scope);
  std::vector<Datum> values;
  for (const Node& part : parts) values.push_back(is_constant(part) ? evaluator.value(part) : Datum());
  auto pattern = Pattern::compile(values[0], values.size() > 1 ? &values[1] : nullptr);
  if (const auto* fault = std::get_if<Fault>(&pattern)) {
    refuse(source.data(), fault->reason, "write it like LIKE 'a%' or LIKE '5!%' ESCAPE '!'");
  }
  if (auto* ready = std::get_if<Pattern>(&pattern))
    node.detail = &program_.patterns.emplace_front(std::move(*ready));
}

void Builder::step(std::string_view source) {
  const Node& target = stack_.back().operands[0];
  const auto* property = std::get_if<const SystemProperty*>(&target.detail);
  if (property != nullptr && (*property)->write == nullptr) {
    refuse(target.source.data(), fmt::format("{} is read-only", (*property)->name),
           "change an application property instead");
  }
  if (dialect_ == Dialect::rule && program_.root.operands.size() == most_rule_steps) {
    refuse(source.data(), fmt::format("an action has at most {} steps", most_rule_steps), "drop some steps");
  }
  program_.root.operands.push_back(pop());
}

void Builder::descend(const char* place) {
  if (++depth_ > deepest_nesting) {
    refuse(place, fmt::format("parentheses, NOTs and signs nest more than {} deep", deepest_nesting),
           "flatten the expression");
  }
}

void Builder::finish(Form form) {
  if (form != Form::action) program_.root = form == Form::filter ? pop_condition() : pop_value();
  for (std::size_t i = 0; i < used_.size(); ++i) {
    if (!used_[i])
      throw SyntaxError{fmt::format("the parameter @{} is not used", parameters_[i].first), "remove it"};
  }
}

void Builder::unknown_function(std::string_view source) const {
  refuse(source.data(), fmt::format("there is no function {}", excerpt(source)),
         "the only functions are newid(), property(name) and p(name)");
}

void Builder::expected(const char* place, std::string_view what, std::string_view remedy) const {
  const std::string ahead = folded(std::string_view(place, program_.text.data() + program_.text.size()));
  const auto slip =
      std::ranges::find_if(slips, [&](const auto& known) { return ahead.starts_with(known.first); });
  refuse(place, fmt::format("expected {}", what), slip != slips.end() ? slip->second : remedy);
}

void Builder::refuse(const char* place, std::string_view cause, std::string_view remedy) const {
  const std::string_view text = program_.text;
  const auto offset = static_cast<std::size_t>(place - text.data());
  const std::string where =
      offset == text.size() ? "at the end"
                            : fmt::format("at character {} (`{}`)", characters(text.substr(0, offset)) + 1,
                                          excerpt(text.substr(offset)));
  throw SyntaxError{fmt::format("{}: {}", where, cause), std::string(remedy)};
}

Node& Builder::push(std::string_view source, Op op) {
  return stack_.emplace_back(Node{.op = op, .source = spanning(source, source)});
}

Node Builder::pop() {
  Node node = std::move(stack_.back());
  stack_.pop_back();
  return node;
}

Node Builder::pop_value() {
  if (stack_.back().is_condition()) {
    refuse(stack_.back().source.data(), "a condition stands where a value is needed",
           "use a number, a string, a property or arithmetic on them");
  }
  return pop();
}

// SQL-13
Node Builder::pop_condition() {
  if (!stack_.back().is_condition()) {
    refuse(stack_.back().source.data(), "a value stands where a condition is needed",
           "compare it, as in urgent = TRUE, or write 1=1 for always and 1=0 for never");
  }
  return pop();
}

Node Builder::pop_name() {
  if (!stack_.back().is_name)
    refuse(stack_.back().source.data(), "IS NULL takes only a property", "test each property by its name");
  return pop();
}

Node Builder::pop_operand_of(Op op) {
  if (op == Op::is_null) return pop_name();
  return op == Op::negation || op == Op::all || op == Op::any ? pop_condition() : pop_value();
}

}  // namespace brokersim::sql
