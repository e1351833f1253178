#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/results.hpp"

namespace brokersim {

/// Entities of one role whose paths differ only in digits.
struct LikeEntities {
  std::string pattern;  ///< with `*` for each number that varies: `leaf-*/reader-*`
  std::vector<EntityId> members;

  /// `orders`, `leaf-* x20`
  [[nodiscard]] std::string label() const;
};

/// The groups come in the order of their first members.
std::vector<LikeEntities> fold_alike(const Results& results, std::span<const EntityId> entities);

}  // namespace brokersim
