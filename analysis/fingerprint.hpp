#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "models/history/event.hpp"

namespace brokersim {

/// A hash of a history. Each event is packed into a few words, and these are hashed a block at a time.
class Fingerprint {
 public:
  Fingerprint() { next_ = block_.data(); }
  Fingerprint(const Fingerprint&) = delete;

  /// `kind` is the event's, as a constant where it can be one.
  void add(EventKind kind, const Event& event) {
    if (next_ > &block_[block_.size() - most_words]) [[unlikely]]
      start_block();
    // Seven bits each: with eight, the compiler loads all four at once and stalls on their separate stores.
    const Word kinds = Word{index_of(kind)} | Word{index_of(event.error)} << 7U |
                       Word{index_of(event.route)} << 14U | Word{index_of(event.outcome)} << 21U;
    Word* words = next_;
    words[0] = static_cast<Word>(event.time.time_since_epoch().count());
    words[1] = kinds ^ Word { index_of(event.entity) } << 24U ^ number_of(event.client) << 44U;
    words[2] = pack(event.copy != nullptr ? value_of(event.copy->sequence_number) : 0,
                    static_cast<Word>(event.amount));
    next_ += 3;
    // Once a copy is stored, its entity and number say which message it is.
    if (event.message != nullptr && kind <= EventKind::enqueued) {
      const Origin& origin = event.message->origin;
      words[3] = pack(origin.number, origin.index);
      words[4] = number_of(origin.producer) << 3U | static_cast<Word>(origin.purpose);
      next_ += 2;
    }
    add(event.detail);
  }

  void add(std::string_view text) {
    if (!text.empty()) add_hash_of(text);
  }

  [[nodiscard]] std::uint64_t value() const;

 private:
  using Word = unsigned long long;  // no field of an event has this type, so storing one reloads none
  static constexpr std::size_t most_words = 5;

  static Word pack(Word low, Word high) { return low ^ std::rotl(high, 32); }
  static Word number_of(const Client* client) { return client != nullptr ? client->index + 1 : 0; }

  void add_hash_of(std::string_view text);
  [[gnu::noinline]] void start_block();

  Word* next_ = nullptr;
  std::array<Word, 512> block_{};
};

}  // namespace brokersim
