#include "sim/scenario/overrides.hpp"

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
