#include "analysis/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace brokersim {

std::uint64_t Fingerprint::value() const { return XXH3_64bits(block_.data(), used_ * sizeof(Word)); }

void Fingerprint::add_hash_of(std::string_view text) {
  if (used_ == block_.size()) start_block();
  block_[used_++] = XXH3_64bits(text.data(), text.size());
}

// Each block begins with the hash of the one before.
void Fingerprint::start_block() {
  block_[0] = value();
  used_ = 1;
}

}  // namespace brokersim
