#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "models/broker/options.hpp"
#include "models/workload/message_fields.hpp"
#include "models/workload/trace.hpp"

namespace brokersim {

inline constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

enum class RetryMode : std::uint8_t { exponential, fixed };
constexpr auto names(RetryMode /*unused*/) { return spelled("exponential", "fixed"); }

/// CLI-16
struct RetryOptions {
  RetryMode mode = RetryMode::exponential;
  std::int64_t max_retries = 3;
  Duration delay = 800ms;
  Duration max_delay = 60s;
  Duration try_timeout = 60s;
};

/// What producers and consumers have in common.
struct ClientSpec {
  std::string name;
  Duration start{};
  Duration stop = forever;
  std::optional<Distribution> latency;  ///< one way; the scenario's by default. Never `Computed`
  RetryOptions retry;
  Rights rights;
  std::string host;  ///< on the platform
};

/// Messages a second.
struct Rate {
  double per_second = 0;

  /// `rate: max`: a new message whenever a send may start.
  [[nodiscard]] bool is_max() const { return per_second == std::numeric_limits<double>::infinity(); }
};

/// The rate moves in a straight line to `rate` over `duration`, from where the last stage left it. The first
/// stage starts from the producer's `rate`, or from zero.
struct Stage {
  Duration duration{};
  Rate rate;
};

enum class Arrivals : std::uint8_t { poisson, even };
constexpr auto names(Arrivals /*unused*/) { return spelled("poisson", "even"); }

struct ProducerSpec : ClientSpec {
  std::string to;
  std::string categories;  ///< a family
  std::optional<Rate> rate;
  std::vector<Stage> stages;  ///< the producer stops after the last
  Arrivals arrivals = Arrivals::poisson;
  OpenTrace trace;
  std::vector<std::string> destinations;  ///< in place of `to`, if the trace names them
  std::int64_t count = unlimited;
  std::int64_t max_in_flight = unlimited;  ///< with `rate: max`, unlimited means 1
  std::int64_t batch = 1;            ///< a send waits for this many messages, or for the producer to stop
  std::int64_t bundle = 0;           ///< operations in a ledger message; 0 for no bundling
  double lost_acknowledgements = 0;  ///< the share of accepted sends that time out all the same (SEND-1)
  MessageFields fields;
};

enum class Do : std::uint8_t { complete, abandon, dead_letter, defer, ignore, retry_later, pause, crash };
constexpr auto names(Do /*unused*/) {
  return spelled("complete", "abandon", "dead_letter", "defer", "ignore", "retry_later", "pause", "crash");
}

/// Whether the broker notices a crash (SESS-15).
enum class LinkLoss : std::uint8_t { dropped, silent };
constexpr auto names(LinkLoss /*unused*/) { return spelled("dropped", "silent"); }

struct SendSpec {
  std::string to;
  bool unbundle = false;
  bool transaction = false;  ///< it commits with the completion
  MessageFields fields;
  std::optional<sql::Action> set;  ///< runs after `fields`
  Location where;
};

struct WaitFor {
  std::optional<Condition> match;  ///< none: the predecessor
};

/// One entry of a handler. With `wait_for`, its `action` or `send` happens once the wait is over.
struct HandlerEntry {
  std::optional<Condition> when;
  double chance = 1;
  std::optional<Distribution> processing;
  Do action = Do::complete;
  std::string reason;                         ///< dead_letter
  std::optional<Distribution> fetch_after;    ///< defer
  Distribution delay;                         ///< retry_later
  bool keep_message_id = false;               ///< retry_later
  Duration lasting = forever;                 ///< pause, crash
  LinkLoss link = LinkLoss::dropped;          ///< crash
  std::optional<Distribution> session_state;  ///< its new size; 0 clears it (SESS-16)
  std::optional<WaitFor> wait_for;
  Duration timeout = forever;  ///< wait_for
  std::vector<SendSpec> send;  ///< only with `complete`
};

/// The SDK's processor, with its defaults (CLI-1, CLI-12).
struct ConsumerSpec : ClientSpec {
  std::string from;                  ///< a path or a pattern, as written
  std::vector<std::string> sources;  ///< the paths that it stands for; each gets its own group
  std::int64_t instances = 1;
  Distribution processing;
  std::optional<Distribution> cpu;  ///< the time of one core of `host`
  std::int64_t batch = 1;      ///< above 1, one call handles several messages and renews no lock (CLI-21)
  Duration batch_wait = 20ms;  ///< for more, after the first (CLI-11)
  ReceiveMode receive_mode = ReceiveMode::peek_lock;
  std::int64_t prefetch_count = 0;
  bool skip_expired_locks = false;         ///< discards buffered messages whose lock has gone, against CLI-8
  std::int64_t max_unsettled = unlimited;  ///< the client goes silent with this many ignored messages
  std::int64_t max_concurrent_calls = 1;
  Duration max_auto_lock_renewal_duration = 5min;
  std::int64_t max_concurrent_sessions = 8;
  std::int64_t max_concurrent_calls_per_session = 1;
  std::optional<Duration> session_idle_timeout;    ///< the retry policy's `try_timeout` by default (CLI-13)
  std::int64_t release_session_after = unlimited;  ///< messages
  Duration recover_deferred_every = forever;
  std::vector<HandlerEntry> handler;
};

}  // namespace brokersim
