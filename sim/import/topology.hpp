#pragma once

#include <optional>

#include "sim/import/declarations.hpp"
#include "sim/import/entry.hpp"

namespace brokersim::importing {

/// `namespace`, `queues` and `topics` for one namespace: the `wanted` one, or the only one with entities.
/// What is referred to but not declared becomes a placeholder. `source` is blamed if there is nothing to
/// import.
Entries topology_entries(const std::vector<Declaration>& declarations,
                         const std::optional<std::string>& wanted, const Location& source, Notes& notes);

}  // namespace brokersim::importing
