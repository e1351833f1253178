#include "sim/import/json.hpp"

#include <algorithm>
#include <unordered_map>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {

struct Json::Parts {
  std::vector<Json> items;
  std::unordered_map<std::string, std::size_t> places;  ///< by folded key; only in a large object
  std::size_t weight = 0;
  std::size_t depth = 0;

  [[nodiscard]] std::size_t place_of(std::string_view name, std::size_t count) const {
    if (!places.empty()) {
      const auto found = places.find(folded(name));
      return found == places.end() ? count : found->second;
    }
    const auto is_named = [&](const Json& item) {
      return item.key.size() == name.size() && absl::EqualsIgnoreCase(item.key, {name.data(), name.size()});
    };
    const auto known = std::span(items).first(count);
    return static_cast<std::size_t>(std::ranges::find_if(known, is_named) - known.begin());
  }
};

namespace {

Json holding(Json::Kind kind, Json::Parts parts) {
  for (const Json& item : parts.items) {
    parts.weight += item.weight();
    parts.depth = std::max(parts.depth, item.depth());
  }
  return {.kind = kind, .parts = std::make_shared<const Json::Parts>(std::move(parts))};
}

std::string in_quotes(const std::string& text) {
  return '"' +
         absl::StrReplaceAll(text,
                             {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}}) +
         '"';
}

}  // namespace

Json Json::of_array(std::vector<Json> items) { return holding(Kind::array, {std::move(items)}); }

Json Json::of_object(std::vector<Json> members) {
  Parts all{std::move(members)};
  std::size_t count = 0;
  for (Json& member : all.items) {
    const std::size_t place = all.place_of(member.key, count);
    if (place == count && all.items.size() > 32) all.places.emplace(folded(member.key), place);
    if (place == count) ++count;
    if (&all.items[place] != &member) all.items[place] = std::move(member);
  }
  all.items.resize(count);
  return holding(Kind::object, std::move(all));
}

Json Json::of_unknown(std::string_view stand_in, Problem why) {
  return {.kind = Kind::unknown,
          .text = fmt::format("{{{}}}", stand_in),
          .where = why.where,
          .problem = std::make_shared<const Problem>(std::move(why))};
}

void Json::refuse_kind(std::string_view wanted) const {
  if (is(Kind::unknown)) throw NotKnown({*problem});
  if (is(Kind::fault)) throw BadInput({*problem});
  throw BadInput(where, fmt::format("{} is {}", key.empty() ? "a value" : loading::quote(key), describe()),
                 fmt::format("give {}", wanted));
}

bool Json::is_empty() const { return parts ? parts->items.empty() : !problem && text.empty(); }

bool Json::truth() const {
  bool value = false;
  if (problem || !absl::SimpleAtob(absl::StripAsciiWhitespace(text), &value)) refuse_kind("true or false");
  return value;
}

std::int64_t Json::integer() const {
  std::int64_t value = 0;
  const bool has_idle_decimal = is(Kind::number) && text.ends_with(".0");
  if (problem || !absl::SimpleAtoi({text.data(), text.size() - (has_idle_decimal ? 2 : 0)}, &value))
    refuse_kind("a whole number");
  return value;
}

const std::string& Json::string() const {
  if (parts || problem) refuse_kind("text");
  return text;
}

std::span<const Json> Json::items() const {
  if (is_null()) return {};
  if (!is(Kind::array)) refuse_kind("an array");
  return parts->items;
}

std::span<const Json> Json::members() const {
  if (is_null()) return {};
  if (!is(Kind::object)) refuse_kind("an object");
  return parts->items;
}

const Json* Json::find(std::string_view name) const {
  if (!is(Kind::object)) return nullptr;
  const std::size_t place = parts->place_of(name, parts->items.size());
  return place < parts->items.size() ? &parts->items[place] : nullptr;
}

const Json& Json::operator[](std::string_view name) const {
  static const Json nothing;
  const Json* member = members().empty() ? nullptr : find(name);
  return member != nullptr ? *member : nothing;
}

const Json& Json::require(std::string_view name, std::string_view owner) const {
  const Json& member = (*this)[name];
  if (member.is_null()) throw BadInput(where, fmt::format("{} has no \"{}\"", owner, name), "add it");
  return member;
}

Json Json::with_key(std::string name) const {
  Json member = *this;
  member.key = std::move(name);
  return member;
}

std::size_t Json::weight() const { return 1 + (key.size() + text.size()) / 64 + (parts ? parts->weight : 0); }

std::size_t Json::depth() const { return parts ? parts->depth + 1 : 0; }

std::string Json::describe() const {
  if (parts) return is(Kind::array) ? "an array" : "an object";
  return is_null() ? "null" : is(Kind::text) ? loading::quote(text) : text;
}

std::string Json::dump() const {
  if (!parts) return is_null() ? "null" : is(Kind::text) ? in_quotes(text) : string();
  std::string inner;
  for (const Json& item : parts->items) {
    if (!inner.empty()) inner += ',';
    inner += (is(Kind::object) ? in_quotes(item.key) + ":" : "") + item.dump();
  }
  return is(Kind::object) ? "{" + inner + "}" : "[" + inner + "]";
}

bool operator==(const Json& left, const Json& right) {
  for (const Json* side : {&left, &right}) {
    if (side->problem) side->refuse_kind("");
  }
  if (left.kind != right.kind || left.text != right.text) return false;
  if (left.is(Json::Kind::array)) return std::ranges::equal(left.items(), right.items());
  const auto is_shared = [&](const Json& member) {
    return right.find(member.key) && member == right[member.key];
  };
  return !left.parts ||
         (left.members().size() == right.members().size() && std::ranges::all_of(left.members(), is_shared));
}

}  // namespace brokersim::importing
