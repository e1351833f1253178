#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "models/base/enum_names.hpp"

namespace brokersim {

/// In the order of reports: losses first, and causes before their symptoms.
enum class FindingKind : std::uint8_t {
  swallowed_retry,
  unrouted,
  rule_never_matched,
  buffer_lost,
  expired,
  entity_deleted,
  rule_error,
  stranded_deferred,
  default_rule_leak,
  forwarding_failed,
  endless_redelivery,
  prefetch_lock_expiry,
  lock_too_short,
  rapid_abandon,
  hoarding,
  idle_session_slots,
  starved_sessions,
  hot_session,
  receive_refused,
  stalled_consumer,
  throttling,
  quota_full,
  growing_backlog,
  order_broken,
  order_not_guaranteed,
  unfinished,
  nothing_processed,
};
constexpr auto names(FindingKind /*unused*/) {
  return spelled("swallowed_retry", "unrouted", "rule_never_matched", "buffer_lost", "expired",
                 "entity_deleted", "rule_error", "stranded_deferred", "default_rule_leak",
                 "forwarding_failed", "endless_redelivery", "prefetch_lock_expiry", "lock_too_short",
                 "rapid_abandon", "hoarding", "idle_session_slots", "starved_sessions", "hot_session",
                 "receive_refused", "stalled_consumer", "throttling", "quota_full", "growing_backlog",
                 "order_broken", "order_not_guaranteed", "unfinished", "nothing_processed");
}
static_assert(count_of<FindingKind> == index_of(FindingKind::nothing_processed) + 1);

constexpr bool is_loss(FindingKind kind) { return kind <= FindingKind::rule_error; }

/// Which findings a run can have. A script does odd things on purpose, so only its losses are reported.
enum class Scrutiny : std::uint8_t { everything, losses };

/// Something about a run that its user would want to know, with no expectation written.
struct Finding {
  struct Figure {
    template <class Number>
    Figure(std::string label, Number number) : name(std::move(label)), value(static_cast<double>(number)) {}

    std::string name;
    double value;
  };

  FindingKind kind = FindingKind::unfinished;
  std::string summary;
  std::vector<Figure> evidence;  ///< the first is its weight. Times are in seconds
  std::string remedy;
  std::string entity;  ///< a path, a pattern for like entities, or empty for the whole run
};

}  // namespace brokersim
