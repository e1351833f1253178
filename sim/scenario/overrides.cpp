#include "sim/scenario/overrides.hpp"

#include <algorithm>

#include "sim/scenario/document.hpp"

namespace brokersim::loading {

std::optional<Override> Override::inside(std::string_view name) const {
  if (path == name) return Override{{}, value};
  if (is_key || !path.starts_with(name) || path[name.size()] != '.') return std::nullopt;
  return Override{path.substr(name.size() + 1), value};
}

Overrides inside(const Overrides& overrides, std::string_view name) {
  Overrides result;
  for (const Override& each : overrides) {
    if (const auto inner = each.inside(name)) result.push_back(*inner);
  }
  return result;
}

OverrideShares::OverrideShares(const Overrides& overrides)
    : overrides_(overrides), reaches_(overrides.size()) {
  for (std::size_t place = 0; place < overrides.size(); ++place)
    by_path_.emplace(overrides[place].path, place);
}

std::vector<std::size_t> OverrideShares::leading_into(std::string_view name) const {
  std::vector<std::size_t> places;
  if (by_path_.empty()) return places;
  for (auto [entry, end] = by_path_.equal_range(name); entry != end; ++entry) places.push_back(entry->second);
  const std::string start = std::string(name) + '.';
  for (auto entry = by_path_.lower_bound(start); entry != by_path_.end() && entry->first.starts_with(start);
       ++entry) {
    if (overrides_[entry->second].inside(name)) places.push_back(entry->second);
  }
  std::ranges::sort(places);
  return places;
}

void OverrideShares::offer(std::string_view name) {
  for (const std::size_t place : leading_into(name))
    reaches_[place] = std::max(reaches_[place].value_or(0), name.size());
}

Overrides OverrideShares::inside(std::string_view name) const {
  Overrides result;
  for (const std::size_t place : leading_into(name)) result.push_back(*overrides_[place].inside(name));
  return result;
}

Overrides OverrideShares::share_of(std::string_view name, std::string_view written) const {
  std::map<std::size_t, Override> by_place;
  for (const std::string_view used : {name, written}) {
    for (const std::size_t place : leading_into(used)) {
      if (reaches_[place] == used.size()) by_place.emplace(place, *overrides_[place].inside(used));
    }
  }
  Overrides result;
  for (const auto& [place, each] : by_place) result.push_back(each);
  return result;
}

const Node& overridden(const Node& node, Overrides& overrides) {
  const Node* current = &node;
  Overrides deeper;
  for (const Override& each : overrides) {
    if (!each.path.empty()) {
      deeper.push_back(each);
    } else if (current->is_map() && merges(node.key, *each.value) && !each.value->children.empty()) {
      for (const Node& child : each.value->children) deeper.push_back({child.key, &child, true});
    } else {
      current = each.value;
      deeper.clear();
    }
  }
  overrides = std::move(deeper);
  return *current;
}

bool removes(const Overrides& overrides) {
  return !overrides.empty() && overrides.back().path.empty() && overrides.back().value->is_null();
}

}  // namespace brokersim::loading
