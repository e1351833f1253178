#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/base/enum_names.hpp"
#include "models/workload/distribution.hpp"

namespace brokersim {

enum class Pick : std::uint8_t { uniform, round_robin, zipf };
constexpr auto names(Pick /*unused*/) { return spelled("uniform", "round_robin", "zipf"); }

/// A family of categories, named `NAME-1`, `NAME-2` and so on.
struct FamilySpec {
  std::string name;
  std::int64_t count = 0;              ///< of a fixed family
  std::int64_t active = 0;             ///< how many of a short-lived family are open at once
  std::optional<Distribution> length;  ///< of a short-lived category, in messages; at least 1
  Pick pick = Pick::uniform;
  double skew = 1;  ///< the exponent of `zipf`
};

}  // namespace brokersim
