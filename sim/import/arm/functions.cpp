#include "sim/import/arm/functions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/arm/library.hpp"
#include "sim/import/limits.hpp"

namespace brokersim::importing {
namespace {

using Kind = Json::Kind;
using C = const Call&;
using Items = std::vector<Json>;

Json arithmetic(C call) {
  const std::int64_t left = call[0].integer();
  const std::int64_t right = call[1].integer();
  std::int64_t result = 0;
  const bool divides = call.name == "div" || call.name == "mod";
  if (divides && right == 0) call.refuse("divides by zero");
  const bool overflows = call.name == "add"   ? __builtin_add_overflow(left, right, &result)
                         : call.name == "sub" ? __builtin_sub_overflow(left, right, &result)
                         : call.name == "mul" ? __builtin_mul_overflow(left, right, &result)
                                              : right == -1 && left == INT64_MIN;
  if (overflows) call.refuse("gives a number beyond 64 bits");
  return Json::of_integer(!divides ? result : call.name == "div" ? left / right : left % right);
}

Json extreme(C call) {
  const auto numbers = call[0].parts ? call[0].items() : call.arguments;
  if (numbers.empty()) call.refuse("has no numbers");
  const auto [least, most] = std::ranges::minmax_element(numbers, {}, &Json::integer);
  return call.name == "min" ? *least : *most;
}

std::strong_ordering order(C call) {
  if (call[0].is(Kind::text) && call[1].is(Kind::text)) return call[0].text <=> call[1].text;
  return call[0].integer() <=> call[1].integer();
}

Functions number_and_logic_functions() {
  using enum Takes;
  constexpr auto truth = Json::of_truth;
  return {
      {"add", {values, arithmetic}},
      {"bool",
       {values, [](C c) { return truth(c[0].is(Kind::number) ? c[0].integer() != 0 : c[0].truth()); }}},
      {"div", {values, arithmetic}},
      {"equals", {values, [](C c) { return truth(c[0] == c[1]); }}},
      {"fail",
       {values, [](C c) -> Json { c.refuse("is reached: " + c[0].string(), "change the parameters"); }}},
      {"false", {any, [](C) { return truth(false); }}},
      {"greater", {values, [](C c) { return truth(std::is_gt(order(c))); }}},
      {"greaterorequals", {values, [](C c) { return truth(std::is_gteq(order(c))); }}},
      {"int", {values, [](C c) { return Json::of_integer(c[0].integer()); }}},
      {"less", {values, [](C c) { return truth(std::is_lt(order(c))); }}},
      {"lessorequals", {values, [](C c) { return truth(std::is_lteq(order(c))); }}},
      {"max", {values, extreme}},
      {"min", {values, extreme}},
      {"mod", {values, arithmetic}},
      {"mul", {values, arithmetic}},
      {"not", {values, [](C c) { return truth(!c[0].truth()); }}},
      {"null", {any, [](C) { return Json{}; }}},
      {"sub", {values, arithmetic}},
      {"true", {any, [](C) { return truth(true); }}},
  };
}

const Functions& functions() {
  static const Functions all = [] {
    Functions some = number_and_logic_functions();
    some.merge(text_functions());
    some.merge(collection_functions());
    return some;
  }();
  return all;
}

Json apply_other(C call) {
  // How the names begin of functions that need Azure or the clock, or that make nothing a topology could use.
  for (const std::string_view start :
       {"cidr", "datauri", "datetime", "deploy", "environment", "external", "list", "managementgroup",
        "newguid", "parsecidr", "pickzones", "providers", "reference", "resource", "roledefinitions",
        "subscription", "tenant", "uri", "utcnow"}) {
    if (call.name.starts_with(start)) return unknown(call, call.name);
  }
  std::vector<std::string_view> names{"parameters", "variables", "copyindex"};
  for (const auto& [name, function] : functions()) names.push_back(name);
  call.budget.spend(1000, call.where);
  const std::string guess = suggestion(call.name, names);
  call.refuse("is not a template function", guess.empty() ? "write its value in its place" : guess);
}

Json apply_to_stand_ins(C call, const Function& function, const Json& first_unknown) {
  Items known(call.arguments.begin(), call.arguments.end());
  for (Json& each : known) {
    if (each.is(Kind::unknown)) each = Json::of_text(each.text);
  }
  Json result = first_unknown;
  try {
    const Json made = function.apply({call.name, known, call.where, call.budget});
    if (!made.parts) result.text = made.text;
  } catch (const OverLimit&) {
    throw;
  } catch (const BadInput&) {  // the real value may well fit where its stand-in does not
    call.budget.spend(100, call.where);
  }
  return result;
}

}  // namespace

void Budget::spend(std::size_t steps, const Location& where) {
  spent_ += steps;
  if (spent_ > limits::steps) {
    refuse_limit(where, "the template's work", limits::steps, "steps",
                 "look for loops or functions that multiply each other");
  }
}

const Json& Call::operator[](std::size_t place) const {
  if (place >= size()) refuse("has too few arguments", fmt::format("give it at least {}", place + 1));
  return arguments[place];
}

void Call::refuse(const std::string& cause, const std::string& remedy) const {
  throw BadInput(where, fmt::format("{}() {}", name, cause), remedy);
}

Json apply(const Call& call) {
  const auto found = functions().find(call.name);
  if (found == functions().end()) return apply_other(call);
  const Function& function = found->second;
  if (function.takes == Takes::values || function.takes == Takes::texts) {
    for (const Json& argument : call.arguments) call.budget.spend(argument.weight(), call.where);
  }
  const auto open = std::ranges::find(call.arguments, Kind::unknown, &Json::kind);
  if (open != call.arguments.end() && function.takes != Takes::any)
    return function.takes == Takes::texts ? apply_to_stand_ins(call, function, *open) : *open;
  Json result = function.apply(call);
  check_length(call, result.text.size());
  if (result.parts.use_count() == 1) call.budget.spend(length(result), call.where);
  return result;
}

Json unknown(C call, std::string_view stand_in) {
  return Json::of_unknown(stand_in, {call.where, fmt::format("{}() cannot be worked out offline", call.name),
                                     "write its value in its place"});
}

std::size_t repetitions(const Json& count, const Location& where) {
  if (count.integer() < 0) count.refuse_kind("a count of 0 or more");
  const auto times = static_cast<std::size_t>(count.integer());
  if (times > limits::repetitions)
    refuse_limit(where, "the count of a copy or range", limits::repetitions, "repetitions", "lower it");
  return times;
}

}  // namespace brokersim::importing
