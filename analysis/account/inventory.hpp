#pragma once

#include <array>
#include <cstdint>
#include <numeric>

#include "models/history/event.hpp"

namespace brokersim {

/// A number of stored copies, by state.
struct Inventory {
  std::array<std::int64_t, count_of<MessageState>> by_state{};

  std::int64_t& operator[](MessageState state) { return by_state[index_of(state)]; }
  std::int64_t operator[](MessageState state) const { return by_state[index_of(state)]; }
  [[nodiscard]] std::int64_t total() const { return std::reduce(by_state.begin(), by_state.end()); }

  /// Follows an event of the entity, or entities, that hold the copies.
  void follow(EventKind kind, const CopyFacts* copy) {
    if (kind == EventKind::enqueued) ++(*this)[MessageState::active];
    if (kind == EventKind::scheduled) ++(*this)[MessageState::scheduled];
    if (kind == EventKind::deferred) ++(*this)[MessageState::deferred];
    if (kind == EventKind::deferred || removes_copy(kind)) --(*this)[copy->state];
  }
};

}  // namespace brokersim
