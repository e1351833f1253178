#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "models/base/random.hpp"

namespace brokersim::reference {

/// How often each outcome was seen, such as `send: QuotaExceeded` or `reason: TTLExpiredException`.
using Tally = std::map<std::string, std::int64_t>;

inline constexpr std::int64_t operations_per_episode = 400;

/// Plays one random episode on the core and on the reference. Returns nothing if every reply is the same;
/// otherwise the shortest list of operations it can find that shows a difference, and the two replies.
std::string compare(Seed seed, Tally& tally);

}  // namespace brokersim::reference
