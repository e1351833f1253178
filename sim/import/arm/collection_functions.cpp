// The functions of arrays and objects, some of which take text too.
#include <algorithm>
#include <set>

#include "models/base/text.hpp"
#include "sim/import/arm/library.hpp"

namespace brokersim::importing {
namespace {

using Kind = Json::Kind;
using C = const Call&;
using Items = std::vector<Json>;

Json count(std::size_t number) { return Json::of_integer(static_cast<std::int64_t>(number)); }

Items all_items(std::span<const Json> arrays) {
  Items all;
  for (const Json& each : arrays) all.insert(all.end(), each.items().begin(), each.items().end());
  return all;
}

Json end_of(C call) {
  const Json& whole = call[0];
  if (whole.is_empty()) return whole.parts ? Json{} : whole;
  const std::size_t place = call.name == "first" ? 0 : length(whole) - 1;
  return whole.parts ? whole.items()[place] : Json::of_text(whole.text.substr(place, 1));
}

Json index_of(C call) {
  const bool is_last = call.name == "lastindexof";
  if (!call[0].parts) {
    const std::string text = folded(searched(call, call[1]));
    const std::string sought = folded(call[1].text);
    return count(is_last ? text.rfind(sought) : text.find(sought));  // npos becomes -1
  }
  std::int64_t found = -1;
  for (const Json& item : call[0].items()) {
    if ((is_last || found < 0) && item == call[1]) found = &item - call[0].items().data();
  }
  return Json::of_integer(found);
}

bool contains(C call) {
  if (call[0].is(Kind::object)) return call[0].find(call[1].string()) != nullptr;
  if (!call[0].parts) return searched(call, call[1]).find(call[1].text) != std::string::npos;
  call.budget.spend(call[0].weight() / 8, call.where);
  return std::find(call[0].items().begin(), call[0].items().end(), call[1]) != call[0].items().end();
}

Json range(C call) {
  Items numbers(repetitions(call[1], call.where));
  auto next = static_cast<std::size_t>(call[0].integer());
  for (Json& number : numbers) number = count(next++);
  return Json::of_array(std::move(numbers));
}

Items distinct(Items items) {
  std::set<std::string> seen;
  std::erase_if(items, [&](const Json& item) {
    return !seen.insert(item.is(Kind::unknown) ? item.text : item.dump()).second;
  });
  return items;
}

Json merged(std::span<const Json> objects) {
  Items members;
  for (const Json& each : objects)
    members.insert(members.end(), each.members().begin(), each.members().end());
  return Json::of_object(std::move(members));
}

Json merged_deeply(const Json& base, const Json& over) {
  Items members(base.members().begin(), base.members().end());
  for (const Json& member : over.members()) {
    const Json& under = base[member.key];
    const bool merges = under.is(Kind::object) && member.is(Kind::object);
    members.push_back(merges ? merged_deeply(under, member).with_key(member.key) : member);
  }
  return Json::of_object(std::move(members));
}

Json union_of(C call) {
  if (std::ranges::any_of(call.arguments, [](const Json& each) { return each.is(Kind::array); }))
    return Json::of_array(distinct(all_items(call.arguments)));
  Json whole;
  for (const Json& each : call.arguments) {
    call.budget.spend(whole.weight(), call.where);
    whole = merged_deeply(whole, each);
  }
  return whole;
}

Json intersection(C call) {
  const bool of_objects = call[0].is(Kind::object);
  const auto parts = [&](const Json& whole) { return of_objects ? whole.members() : whole.items(); };
  const auto identity = [&](const Json& part) {
    return (of_objects ? folded(part.key) + ":" : "") + part.dump();
  };
  Items common(parts(call[0]).begin(), parts(call[0]).end());
  for (const Json& other : call.arguments.subspan(1)) {
    std::set<std::string> present;
    for (const Json& part : parts(other)) present.insert(identity(part));
    std::erase_if(common, [&](const Json& part) { return !present.contains(identity(part)); });
  }
  return of_objects ? Json::of_object(std::move(common)) : Json::of_array(distinct(std::move(common)));
}

Json create_object(C call) {
  Items members;
  for (std::size_t i = 0; i < call.size(); i += 2)
    members.push_back(call[i + 1].with_key(call[i].is(Kind::unknown) ? call[i].text : call[i].string()));
  return Json::of_object(std::move(members));
}

/// `items` and `objectKeys`, which sort by key.
Json listed(C call) {
  std::map<std::string, Json> sorted;
  for (const Json& member : call[0].members()) {
    const Json key{Kind::text, member.key, member.where, "key"};
    sorted[folded(member.key)] =
        call.name == "items" ? Json::of_object({key, member.with_key("value")}) : key;
  }
  Items items;
  for (auto& [key, item] : sorted) items.push_back(std::move(item));
  return Json::of_array(std::move(items));
}

/// Follows the keys from the argument at `next` on.
Json try_get(C call, const Json* value, std::size_t next) {
  for (; value != nullptr && !value->problem && next < call.size(); ++next) {
    value = call[next].is(Kind::unknown) ? &call[next] : part_of(*value, call[next]);
  }
  return value != nullptr ? *value : Json{};
}

Json from_end(C call) {
  const Json* item =
      call[0].parts ? part_of(call[0], count(length(call[0]) - static_cast<std::size_t>(call[1].integer())))
                    : nullptr;
  if (item == nullptr && call.name == "indexfromend") call.refuse("reaches outside the array");
  return try_get(call, item, 2);
}

Json coalesce(C call) {
  const auto found = std::ranges::find_if_not(call.arguments, &Json::is_null);
  return found == call.arguments.end() ? Json{} : *found;
}

}  // namespace

std::size_t length(const Json& value) {
  return value.is(Kind::array) ? value.items().size()
         : value.parts         ? value.members().size()
                               : value.string().size();
}

Json slice(const Json& whole, std::int64_t from, std::int64_t to) {
  const auto within = [&](std::int64_t place) {
    return std::min(static_cast<std::size_t>(std::max<std::int64_t>(place, 0)), length(whole));
  };
  const std::size_t size = within(to) - within(from);
  if (!whole.parts) return Json::of_text(whole.text.substr(within(from), size));
  const auto part = whole.items().subspan(within(from), size);
  return Json::of_array({part.begin(), part.end()});
}

const Json* part_of(const Json& whole, const Json& key) {
  if (!whole.is(Kind::array)) return whole.find(key.string());
  const auto place = static_cast<std::size_t>(key.integer());
  return place < whole.items().size() ? &whole.items()[place] : nullptr;
}

Functions collection_functions() {
  using enum Takes;
  constexpr auto truth = Json::of_truth;
  return {
      {"array", {shapes, [](C c) { return c[0].is(Kind::array) ? c[0] : Json::of_array({c[0]}); }}},
      {"coalesce", {any, coalesce}},
      {"concat",
       {texts,
        [](C c) {
          return c[0].is(Kind::array) ? Json::of_array(all_items(c.arguments)) : joined(c, c.arguments, "");
        }}},
      {"contains", {shapes, [](C c) { return truth(contains(c)); }}},
      {"createarray", {any, [](C c) { return Json::of_array({c.arguments.begin(), c.arguments.end()}); }}},
      {"createobject", {any, create_object}},
      {"distinct", {values, [](C c) { return Json::of_array(distinct(all_items({&c[0], 1}))); }}},
      {"empty", {shapes, [](C c) { return truth(c[0].is_empty()); }}},
      {"first", {shapes, end_of}},
      {"flatten", {values, [](C c) { return Json::of_array(all_items(c[0].items())); }}},
      {"indexfromend", {shapes, from_end}},
      {"indexof", {values, index_of}},
      {"intersection", {values, intersection}},
      {"items", {values, listed}},
      {"last", {shapes, end_of}},
      {"lastindexof", {values, index_of}},
      {"length", {shapes, [](C c) { return count(length(c[0])); }}},
      {"objectkeys", {values, listed}},
      {"range", {values, range}},
      {"shallowmerge", {values, [](C c) { return merged(c[0].items()); }}},
      {"skip", {texts, [](C c) { return slice(c[0], c[1].integer(), INT64_MAX); }}},
      {"take", {texts, [](C c) { return slice(c[0], 0, c[1].integer()); }}},
      {"tryget", {any, [](C c) { return try_get(c, &c[0], 1); }}},
      {"tryindexfromend", {shapes, from_end}},
      {"union", {values, union_of}},
  };
}

}  // namespace brokersim::importing
