#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/scenario/overrides.hpp"
#include "sim/scenario/reader.hpp"

namespace brokersim::loading {

/// The scenario with its overrides applied, each `for` unrolled and each `$` replaced. `keys` are those of
/// the top level. It tells `reader` of its problems, and of the keys whose values come from params.
Node expand(const Node& root, const Node& params, const Overrides& overrides,
            std::span<const std::string_view> keys, Reader& reader);

/// Doubles each `$` that `expand` would replace.
void escape_dollars(Node& node);

/// Whether the items of the map under this key may have a `for`, as those of every list may.
bool has_repeatable_items(std::string_view key);

}  // namespace brokersim::loading
