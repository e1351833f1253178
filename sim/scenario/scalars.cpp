#include "sim/scenario/scalars.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "models/base/quantity.hpp"
#include "models/base/text.hpp"
#include "sim/scenario/document.hpp"

namespace brokersim::loading {
namespace {

std::optional<double> finite(const std::string& text) {
  double value = 0;
  if (!absl::SimpleAtod(text, &value) || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::int64_t integer_of(const Node& node) {
  std::string digits = text_of(node);
  std::erase(digits, '_');
  if (std::int64_t value = 0; absl::SimpleAtoi(digits, &value)) return value;
  const std::optional<double> value = finite(digits);
  const bool may_be_thousands = digits.ends_with(".000");
  if (!value || *value != std::floor(*value) || may_be_thousands) {
    refuse(node, node.describe() + " is not a whole number", "write digits alone, such as 1000");
  }
  if (std::abs(*value) > 9e18) refuse(node, node.describe() + " is too large", "use a smaller number");
  return static_cast<std::int64_t>(*value);
}

[[noreturn]] void refuse_range(const Node& node, const std::string& range) {
  refuse(node, node.describe() + " is out of range", "use " + range);
}

Node show_number(const double& value) { return Node::scalar(fmt::format("{}", value)); }

Type<Duration> duration_within(Duration min, Duration max) {
  return {{.kind = "duration",
           .min = seconds(min),
           .max = seconds(max),
           .choices = max == forever ? Names{"never"} : Names{}},
          [=](Node& node, Reader& /*reader*/) {
            const Duration value = parse_duration(text_of(node), node.where);
            if (value < min) refuse_range(node, min == 1ns ? "a time above 0" : "at least " + to_string(min));
            if (value > max) refuse_range(node, "a finite time");
            return value;
          },
          [](const Duration& value) { return Node::scalar(to_string(value)); }};
}

template <class T>
T compiled(sql::Compiled<T> result, const Node& node) {
  if (const auto* error = std::get_if<sql::SyntaxError>(&result)) refuse(node, error->cause, error->remedy);
  return std::get<T>(std::move(result));
}

}  // namespace

void give_up() { throw BadInput(std::vector<Problem>{}); }

const std::string& text_of(const Node& node) {
  if (node.is_bad()) give_up();
  if (node.is_null()) refuse(node, "the value is missing", "give one, or remove the key");
  if (!node.is_scalar()) {
    refuse(node, "expected a single value, not " + node.describe(), "if it is text, put it in quotes");
  }
  return node.text;
}

double number_of(const Node& node) {
  const std::optional<double> value = finite(text_of(node));
  if (!value) refuse(node, node.describe() + " is not a number", "write it as 2 or 0.5, with no unit");
  return *value;
}

double fraction_of(const Node& node) {
  if (!text_of(node).ends_with('%')) return number_of(node);
  const std::optional<double> percent = finite(node.text.substr(0, node.text.size() - 1));
  if (!percent) refuse(node, node.describe() + " is not a percentage", "write it as 10% or 0.5%");
  return *percent / 100;
}

Value value_of(const Node& node) {
  if (node.is_null()) return Null{};
  const std::string& text = text_of(node);
  if (node.quoted || text.empty()) return text;
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  const int base = text.starts_with("0x") ? 16 : text.starts_with("0o") ? 8 : 10;
  const char* first = text.data() + (base != 10 ? 2 : text.starts_with('+') ? 1 : 0);
  const char* last = text.data() + text.size();
  std::int64_t whole = 0;
  if (const auto [end, error] = std::from_chars(first, last, whole, base); end == last && first != last) {
    if (error != std::errc{}) refuse(node, node.describe() + " does not fit in 64 bits", "put it in quotes");
    return whole;
  }
  if (const std::optional<double> real = finite(text); real && base == 10) return *real;
  return text;
}

Type<std::filesystem::path> file() {
  return {{"file"}, [](Node& node, Reader& reader) {
            if (text_of(node).empty()) refuse(node, "the path is empty", "name a file");
            std::filesystem::path path = named_path(node);
            reader.scenario.other_files.push_back(path);
            if (reader.completing)
              node.text =
                  reader.name_file(std::filesystem::weakly_canonical(std::filesystem::absolute(path)));
            return path;
          }};
}

Type<std::string> text() {
  return {{"text"}, [](Node& node, Reader& /*reader*/) { return text_of(node); }};
}

Type<bool> flag() {
  return {{"flag"},
          [](Node& node, Reader& /*reader*/) {
            const std::string word = folded(text_of(node));
            if (word == "true" || word == "yes" || word == "on") return true;
            if (word == "false" || word == "no" || word == "off") return false;
            refuse(node, node.describe() + " is neither true nor false", "write one of those");
          },
          [](const bool& value) { return Node::scalar(value ? "true" : "false"); }};
}

Type<std::int64_t> integer(std::int64_t min, std::int64_t max) {
  return {
      {.kind = "integer", .min = static_cast<double>(min), .max = static_cast<double>(max)},
      [=](Node& node, Reader& /*reader*/) {
        const std::int64_t value = integer_of(node);
        if (value < min) refuse_range(node, fmt::format("at least {}", min));
        if (value > max) refuse_range(node, fmt::format("at most {}", max));
        return value;
      },
      [=](const std::int64_t& value) { return value < min ? Node{} : Node::scalar(std::to_string(value)); }};
}

Type<std::int64_t> limit() {
  return {{.kind = "integer", .min = 1, .choices = {"unlimited"}},
          [read = integer(1, unlimited).read](Node& node, Reader& reader) {
            return folded(text_of(node)) == "unlimited" ? unlimited : read(node, reader);
          },
          [](const std::int64_t& value) {
            return Node::scalar(value == unlimited ? "unlimited" : std::to_string(value));
          }};
}

Type<double> number(double min) {
  return {{.kind = "number", .min = min},
          [=](Node& node, Reader& /*reader*/) {
            const double value = number_of(node);
            if (value < min)
              refuse_range(node,
                           min > 0 && min < 1e-9 ? "a number above 0" : fmt::format("at least {}", min));
            return value;
          },
          show_number};
}

Type<double> positive_number() { return number(std::numeric_limits<double>::min()); }

Type<double> share() {
  return {{.kind = "share", .min = 0, .max = 1},
          [](Node& node, Reader& /*reader*/) {
            const double value = fraction_of(node);
            if (value < 0 || value > 1) refuse_range(node, "0 to 1, or 0% to 100%");
            return value;
          },
          show_number};
}

Type<Duration> duration(Duration min) { return duration_within(min, forever - 1ns); }
Type<Duration> duration_or_never(Duration min) { return duration_within(min, forever); }

Type<Bytes> size() {
  return {{.kind = "size", .min = 0},
          [](Node& node, Reader& /*reader*/) { return parse_size(text_of(node), node.where); },
          [](const Bytes& value) { return Node::scalar(to_string(value)); }};
}

Type<Seed> seed() {
  return {{.kind = "integer", .min = 0},
          [](Node& node, Reader& /*reader*/) {
            std::uint64_t value = 0;
            if (!absl::SimpleAtoi(text_of(node), &value))
              refuse_range(node, "a whole number from 0 to 2^64 - 1");
            return Seed{value};
          },
          [](const Seed& value) { return Node::scalar(std::to_string(static_cast<std::uint64_t>(value))); }};
}

std::size_t choice_of(const Node& node, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, text_of(node));
  if (found == choices.end())
    refuse(node, "unknown value " + node.describe(), choose_from(node.text, choices));
  return static_cast<std::size_t>(found - choices.begin());
}

Formula formula_of(const Node& node) {
  return {compiled(sql::Expression::compile(text_of(node)), node), node.where};
}

Condition condition_of(const Node& node) {
  return {compiled(sql::Filter::compile(text_of(node), sql::Dialect::scenario), node), node.where};
}

Type<Formula> formula() {
  return {{"expression"}, [](Node& node, Reader& /*reader*/) { return formula_of(node); }};
}

Type<Condition> condition() {
  return {{"expression"}, [](Node& node, Reader& /*reader*/) { return condition_of(node); }};
}

Type<sql::Action> action() {
  return {{"expression"}, [](Node& node, Reader& /*reader*/) {
            return compiled(sql::Action::compile(text_of(node), sql::Dialect::scenario), node);
          }};
}

}  // namespace brokersim::loading
