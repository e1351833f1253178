#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/account/inventory.hpp"
#include "analysis/metrics/histogram.hpp"
#include "models/base/slots.hpp"
#include "models/history/billing.hpp"

namespace brokersim {

enum class Count : std::uint8_t {
  created,
  sent,
  enqueued,
  deliveries,
  handler_runs,
  completed,
  forwarded,
  send_failed,
  duplicates_dropped,
  unrouted,
  deferrals,
  reprocessed,
  stale_reprocessed,
  lost,
  lock_lost,
  throttled,
  dead_lettered,
  expired,
  ordering_violations,
  gaps,
  overlaps,
  // Worked out when results are asked for.
  open_gaps,  ///< in categories that are still open
  in_dead_letter,
  in_transfer_dead_letter,
  // Faults in the account.
  left_twice,
  vanished,
};

/// Why a message that was accepted is gone, neither processed nor dead-lettered.
enum class Loss : std::uint8_t { swallowed_retry, receive_and_delete, expired, entity_deleted, rule_error };
constexpr auto names(Loss /*unused*/) {
  return spelled("swallowed_retry", "receive_and_delete", "expired", "entity_deleted", "rule_error");
}

/// The name under which dead letters with no reason are counted (DLQ-5).
inline constexpr std::string_view no_reason = "unspecified";

/// The copies that the window measures.
struct Flow {
  std::int64_t completed = 0;
  Histogram latency;

  Flow& operator+=(const Flow& other);
};

/// All that was counted at one entity, or at several together.
struct Tally {
  /// One line of a count's breakdown.
  struct Part {
    Count of;
    std::string name;
    std::int64_t count = 0;
  };

  Inventory stock;  ///< as the events have it
  Bytes stored;     ///< the size of the stock
  std::array<std::int64_t, count_of<Billed>> billed{};
  std::array<std::int64_t, static_cast<std::size_t>(Count::vanished) + 1> counts{};
  Flow ended;           ///< copies whose journey ended here
  Flow passed_on;       ///< copies that a handler sent on
  Inventory remaining;  ///< as the broker listed it at the end
  std::vector<Part> parts;

  std::int64_t& operator[](Count count) { return counts[static_cast<std::size_t>(count)]; }
  std::int64_t operator[](Count count) const { return counts[static_cast<std::size_t>(count)]; }

  /// Adds one to a count and to a part of it.
  void add(Count count, std::string_view part);

  Tally& operator+=(const Tally& other);
};

/// A tally for each entity where something has happened, and one for `EntityId::none`.
class Tallies {
 public:
  Tally& operator[](EntityId id) {
    std::shared_ptr<Tally>& tally = tallies_[slot_of(id)];
    if (!tally) [[unlikely]]
      open(tally);
    return *tally;
  }

  /// Null where nothing has happened.
  [[nodiscard]] std::shared_ptr<Tally> find(EntityId id) const {
    const auto* tally = tallies_.find(slot_of(id));
    return tally != nullptr ? *tally : nullptr;
  }

  void zero(Count count);

 private:
  /// `none` wraps round to 0.
  static std::uint32_t slot_of(EntityId id) { return static_cast<std::uint32_t>(id) + 1; }
  static void open(std::shared_ptr<Tally>& tally);

  Slots<std::shared_ptr<Tally>> tallies_;
};

}  // namespace brokersim
