#pragma once

#include <deque>
#include <optional>
#include <string>

#include <absl/container/node_hash_map.h>

#include "models/message/message.hpp"

namespace brokersim {

/// The message ids that a queue or topic accepted within its window (DUP-1, DUP-4, DUP-5).
class DuplicateWindow {
 public:
  /// The number of the message that was accepted under `key`. If there is none, `number` now is.
  std::optional<SequenceNumber> record(std::string key, SequenceNumber number, Time now, Duration window) {
    forget_older(now, window);
    const auto [entry, is_new] = numbers_.try_emplace(std::move(key), number);
    if (!is_new) return entry->second;
    by_age_.emplace_back(now, &entry->first);
    return std::nullopt;
  }

  void forget_older(Time now, Duration window) {
    for (; !by_age_.empty() && later(by_age_.front().first, window) <= now; by_age_.pop_front()) {
      numbers_.erase(numbers_.find(*by_age_.front().second));
    }
  }

 private:
  absl::node_hash_map<std::string, SequenceNumber> numbers_;
  std::deque<std::pair<Time, const std::string*>> by_age_;
};

}  // namespace brokersim
