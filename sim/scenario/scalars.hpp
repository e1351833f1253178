#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "sim/scenario/section.hpp"

/// The types of keys that hold one value.
namespace brokersim::loading {

/// Thrown past a value that has been reported already.
[[noreturn]] void give_up();

const std::string& text_of(const Node& node);
double number_of(const Node& node);
/// `0.1` or `10%`
double fraction_of(const Node& node);
/// Typed as YAML 1.2 types it; what is in quotes is text.
Value value_of(const Node& node);

Type<std::string> text();
/// Ready to open, though it is written relative to the file that names it.
Type<std::filesystem::path> file();
Type<bool> flag();
Type<std::int64_t> integer(std::int64_t min, std::int64_t max = 1'000'000'000);
/// A whole number from 1, or `unlimited`.
Type<std::int64_t> limit();
Type<double> number(double min);
Type<double> positive_number();
/// From 0 to 1.
Type<double> share();
Type<Duration> duration(Duration min = 0s);
Type<Duration> duration_or_never(Duration min = 0s);
Type<Bytes> size();
Type<Seed> seed();

std::size_t choice_of(const Node& node, std::span<const std::string_view> choices);

template <NamedEnum E>
Type<E> choice() {
  return {{.kind = "choice", .choices = Names(names_of<E>.begin(), names_of<E>.end())},
          [](Node& node, Reader& /*reader*/) { return static_cast<E>(choice_of(node, names_of<E>)); },
          [](const E& value) { return Node::scalar(std::string(name_of(value))); }};
}

Formula formula_of(const Node& node);
Condition condition_of(const Node& node);
Type<Formula> formula();
Type<Condition> condition();
Type<sql::Action> action();

}  // namespace brokersim::loading
