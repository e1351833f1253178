#include "analysis/fingerprint.hpp"

#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>  // the same hash, with the processor's widest vectors
#endif

namespace brokersim {

std::uint64_t Fingerprint::value() const {
  return XXH3_64bits(block_.data(), static_cast<std::size_t>(next_ - block_.data()) * sizeof(Word));
}

void Fingerprint::add_hash_of(std::string_view text) {
  if (next_ == block_.data() + block_.size()) start_block();
  *next_++ = XXH3_64bits(text.data(), text.size());
}

// Each block begins with the hash of the one before.
void Fingerprint::start_block() {
  block_[0] = value();
  next_ = &block_[1];
}

}  // namespace brokersim
