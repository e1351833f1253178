#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/scenario/node.hpp"

namespace brokersim::loading {

/// A `--set`, or one line of a variant, on its way down the tree.
struct Override {
  std::string_view path;  ///< what is left of it; empty once it has arrived
  const Node* value;
  bool is_key = false;  ///< the path is one key of a map, whatever dots it holds

  /// The override as the child `name` sees it, if its path leads there.
  [[nodiscard]] std::optional<Override> inside(std::string_view name) const;
  [[nodiscard]] std::string_view first_key() const { return is_key ? path : path.substr(0, path.find('.')); }
};

/// In order: the later wins.
using Overrides = std::vector<Override>;

Overrides inside(const Overrides& overrides, std::string_view name);

/// Applies the overrides that have arrived at `node`. Returns what stands there now, and leaves in
/// `overrides` those that go deeper.
const Node& overridden(const Node& node, Overrides& overrides);

/// Whether the last word on a key is to remove it.
bool removes(const Overrides& overrides);

}  // namespace brokersim::loading
