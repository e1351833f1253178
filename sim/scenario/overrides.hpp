#pragma once

#include <map>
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

/// Shares a node's overrides out among its children. Names may hold dots, so each goes to the longest that
/// fits.
class OverrideShares {
 public:
  /// They must outlive it.
  explicit OverrideShares(const Overrides& overrides);

  /// Tells of a name that a child has.
  void offer(std::string_view name);
  [[nodiscard]] bool is_taken(std::size_t place) const { return reaches_[place].has_value(); }

  /// Those that lead into `name`, even if a longer name fits too.
  [[nodiscard]] Overrides inside(std::string_view name) const;
  /// Those of a child, which goes by its name and by its key as `written`.
  [[nodiscard]] Overrides share_of(std::string_view name, std::string_view written) const;

 private:
  /// The places of the overrides that lead into `name`, in order.
  [[nodiscard]] std::vector<std::size_t> leading_into(std::string_view name) const;

  const Overrides& overrides_;
  std::multimap<std::string_view, std::size_t> by_path_;
  std::vector<std::optional<std::size_t>> reaches_;  ///< the length of the longest name that fits each
};

/// Applies the overrides that have arrived at `node`. Returns what stands there now, and leaves in
/// `overrides` those that go deeper.
const Node& overridden(const Node& node, Overrides& overrides);

/// Whether the last word on a key is to remove it.
bool removes(const Overrides& overrides);

}  // namespace brokersim::loading
