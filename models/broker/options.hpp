#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "models/base/bytes.hpp"
#include "models/base/enum_names.hpp"
#include "models/base/random.hpp"
#include "models/base/time.hpp"
#include "models/message/properties.hpp"

namespace brokersim {

enum class Tier : std::uint8_t { ideal, basic, standard, premium };
constexpr auto names(Tier /*unused*/) { return spelled("ideal", "basic", "standard", "premium"); }

enum class EntityStatus : std::uint8_t { active, disabled, send_disabled, receive_disabled };
constexpr auto names(EntityStatus /*unused*/) {
  return spelled("active", "disabled", "send_disabled", "receive_disabled");
}

enum class ReceiveMode : std::uint8_t { peek_lock, receive_and_delete };
constexpr auto names(ReceiveMode /*unused*/) { return spelled("peek_lock", "receive_and_delete"); }

/// The properties of a queue (Q), topic (T) or subscription (S), with Azure's defaults (ENT-4).
struct EntityOptions {
  Duration lock_duration = 60s;                                ///< Q S
  std::int64_t max_delivery_count = 10;                        ///< Q S
  Duration default_message_time_to_live = forever;             ///< Q T S; 14 days on Basic (ENT-5)
  bool dead_lettering_on_message_expiration = false;           ///< Q S
  bool dead_lettering_on_filter_evaluation_exceptions = true;  ///< S
  Bytes max_size = 1_GB;                                       ///< Q T
  Bytes max_message_size;                                      ///< Q T; 0 is the tier's default (ENT-2)
  bool requires_session = false;                               ///< Q S
  bool requires_duplicate_detection = false;                   ///< Q T
  Duration duplicate_detection_history_time_window = 10min;    ///< Q T
  bool enable_partitioning = false;                            ///< Q T
  Duration auto_delete_on_idle = forever;                      ///< Q T S
  std::string forward_to;                                      ///< Q S
  std::string forward_dead_lettered_messages_to;               ///< Q S
  bool support_ordering = false;                               ///< T
  EntityStatus status = EntityStatus::active;                  ///< Q T S

  bool operator==(const EntityOptions&) const = default;
};

/// RULE-4. Each field that is given must be equal.
struct CorrelationFilter {
  std::string message_id;
  std::string session_id;
  Properties properties;  ///< headers and application properties

  [[nodiscard]] bool empty() const { return message_id.empty() && session_id.empty() && properties.empty(); }
};

/// A subscription rule as a user writes it. It has either `sql` or `correlation`.
struct RuleOptions {
  std::string name;
  std::string sql;
  CorrelationFilter correlation;
  std::string action;
  std::vector<std::pair<std::string, Value>> parameters;         ///< of `sql`
  std::vector<std::pair<std::string, Value>> action_parameters;  ///< of `action`
};

/// RULE-1
inline std::vector<RuleOptions> default_rules() { return {{.name = "$Default", .sql = "1=1"}}; }

enum class Expiry : std::uint8_t { lazy, eager };
constexpr auto names(Expiry /*unused*/) { return spelled("lazy", "eager"); }

enum class NextSession : std::uint8_t { oldest, random };
constexpr auto names(NextSession /*unused*/) { return spelled("oldest", "random"); }

struct RandomDelay {
  std::function<Duration(Random&)> draw;  ///< empty for no delay
  std::string text = "0";                 ///< for reports
};

/// The disputed rules that change results.
struct Assumptions {
  Expiry expiry = Expiry::lazy;                    ///< TTL-5
  NextSession next_session = NextSession::oldest;  ///< SESS-7
  std::int64_t max_hops = 4;                       ///< FWD-9
  RandomDelay topic_reordering;                    ///< FWD-7: of each message in an unordered topic
  Bytes message_overhead;                          ///< SEND-2
};

struct NamespaceOptions {
  Tier tier = Tier::ideal;
  std::int64_t messaging_units = 1;  ///< Premium
  std::int64_t partitions = 1;       ///< Premium (PART-1)
  Assumptions assumptions;
  Seed seed{1};
};

enum class Right : std::uint8_t { send, listen, manage };
constexpr auto names(Right /*unused*/) { return spelled("send", "listen", "manage"); }

/// What a client may do (AUTH-1 to AUTH-5).
struct Rights {
  struct Grant {
    Right right = Right::manage;
    std::string entity;  ///< a queue or topic; empty for the whole namespace
  };
  std::vector<Grant> grants{Grant{}};
};

}  // namespace brokersim
