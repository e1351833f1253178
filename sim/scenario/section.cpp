#include "sim/scenario/section.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace brokersim::loading {

void expect_map(Node& node) {
  if (!node.is_map() && !node.is_null()) {
    refuse(node, "expected a map, not " + node.describe(), "write `key: value` pairs, or {} for none");
  }
  node.kind = Node::Kind::map;
}

void expect_list(Node& node) {
  if (node.is_null() || (node.is_map() && node.children.empty())) node.kind = Node::Kind::list;
  if (!node.is_list()) node.wrap(Node::Kind::list);
}

std::vector<Node*> match_keys(Node& node, std::string_view noun, const std::vector<KeyInfo>& keys,
                              Reader& reader) {
  expect_map(node);
  std::vector<Node*> given(keys.size());
  const auto slot = [&](std::string_view name) {
    return given.begin() + (std::ranges::find(keys, name, &KeyInfo::name) - keys.begin());
  };
  std::erase_if(node.children, [&](const Node& child) {
    return child.kind == Node::Kind::unset && slot(child.key) != given.end();
  });
  std::vector<Node*> unknown;
  for (Node& child : node.children) {
    const auto place = slot(child.key);
    if (place == given.end())
      unknown.push_back(&child);
    else
      *place = &child;
  }
  for (Node* child : unknown) {
    Names names;
    for (const KeyInfo& key : keys) names.push_back(key.name);
    if (reader.wants_remedy(*child)) {
      reader.report(*child, fmt::format("unknown key {} in {}", quote(child->key), noun),
                    choose_from(child->key, names));
    }
    // It stands in for the key that was meant, so that this one is not also missed.
    child->kind = Node::Kind::bad;
    if (const auto meant = slot(reader.meant_key(*child, names)); meant != given.end() && *meant == nullptr) {
      child->key = keys[static_cast<std::size_t>(meant - given.begin())].name;
      *meant = child;
    }
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!keys[i].required || given[i] != nullptr) continue;
    reader.note_failure(keys[i].name);
    reader.report(node, fmt::format("{} needs `{}`", noun, keys[i].name),
                  fmt::format("add it: {}", keys[i].description));
  }
  return given;
}

void report_idle(const Node& node, const KeyInfo& key, Reader& reader) {
  if (node.is_bad() || reader.varies(key.deciders) || reader.failed(key.deciders)) return;
  reader.report(node, fmt::format("{} has no effect here", key.name),
                fmt::format("remove it, or use it {}", key.needs));
}

void read_items(Node& node, Reader& reader, const std::function<void(Node&)>& read) {
  std::erase_if(node.children, [](const Node& child) { return child.kind == Node::Kind::unset; });
  for (Node& child : node.children) {
    reader.attempt(child, [&] { read(child); });
    if (child.is_bad()) reader.note_failure(node.key);
  }
}

}  // namespace brokersim::loading
