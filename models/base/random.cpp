#include "models/base/random.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace brokersim {

Random::Random(Seed seed, std::string_view owner, std::string_view purpose)
    : state_(stable_hash(purpose, stable_hash(owner, static_cast<std::uint64_t>(seed)))) {}

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace brokersim
