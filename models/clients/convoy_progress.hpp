#pragma once

#include <vector>

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include "models/clients/specs.hpp"
#include "models/history/event.hpp"

namespace brokersim {

/// What the handlers of one entity wait for in one category, and how much of it has happened.
struct ConvoyProgress {
  /// A message of the category that has reached the entity, or still may.
  struct Expected {
    std::int64_t copies = 0;  ///< at the entity or on the way to it
    bool is_unsent = false;
    bool has_arrived = false;
    bool is_done = false;  ///< processed here, or given up on
  };
  struct Match {
    bool has_happened = false;
    absl::btree_set<SequenceNumber> waiting;
  };

  std::uint64_t serial = 0;                           ///< of the category that has this slot
  absl::btree_map<std::uint64_t, Expected> expected;  ///< by index
  absl::btree_multimap<std::uint64_t, SequenceNumber> after_predecessor;  ///< those that wait, by index
  std::vector<Match> matches;                                             ///< one for each condition

  /// Follows message `index` through an event at the entity (`is_here`) or upstream of it.
  void follow(const Event& event, std::uint64_t index, bool is_here);
  [[nodiscard]] bool expects_any_before(std::uint64_t index) const;
  void give_up_before(std::uint64_t index);
};

}  // namespace brokersim
