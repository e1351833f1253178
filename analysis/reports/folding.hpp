#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/results.hpp"

namespace brokersim {

/// Names of one kind that differ only in digits.
struct LikeNames {
  std::string pattern;
  std::vector<std::size_t> members;  ///< their places
};

using KindAndName = std::pair<std::size_t, std::string_view>;

/// The groups come in the order of their first members.
std::vector<LikeNames> fold_names(std::span<const KindAndName> names);

/// Entities of one role whose paths differ only in digits.
struct LikeEntities {
  std::string pattern;  ///< with `*` for each number that varies: `leaf-*/reader-*`
  std::vector<EntityId> members;

  /// `orders`, `leaf-* x20`
  [[nodiscard]] std::string label() const;
};

std::vector<LikeEntities> fold_alike(const Results& results, std::span<const EntityId> entities);

}  // namespace brokersim
