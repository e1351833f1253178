#pragma once

#include <string>

#include <absl/container/node_hash_map.h>

#include "models/history/event.hpp"

namespace brokersim {

/// Follows the sessions of one entity, for as long as they have a holder or an active message.
class SessionWatch {
 public:
  /// The worst case of something, and the session that it befell.
  struct Worst {
    std::string session;
    Duration time{};
  };

  struct Heat {
    std::string session;
    std::int64_t backlog = 0;  ///< its largest
    std::int64_t held = 0;     ///< sessions with a holder at that time
    double seconds = 0;
  };

  std::int64_t accepts = 0;
  double wait_seconds = 0;  ///< of sessions that had a message and no holder
  // While some session waited.
  double held_slot_seconds = 0;
  double idle_slot_seconds = 0;

  Worst longest_wait;
  Worst most_overtaken;  ///< by how much younger a message was that was completed while it waited
  Heat heat;             ///< while one session had much of the backlog, and slots had nothing to do

  void record(const Event& event);
  /// The present state has held for `span` seconds.
  void sample(double span, std::int64_t running_calls, std::int64_t slots);
  /// Counts the waits that have not ended.
  void finish(Time now);

 private:
  struct Session {
    std::int64_t messages = 0;
    bool is_held = false;
    Time waits_since;
  };
  using Sessions = absl::node_hash_map<std::string, Session>;

  template <class Change>
  void change(std::string_view id, Time now, Change apply);
  void end_wait(const std::string& id, const Session& session, Time now);

  Sessions sessions_;
  const Sessions::value_type* longest_ = nullptr;
  std::int64_t messages_ = 0;
  std::int64_t held_ = 0;
  std::int64_t empty_ = 0;  ///< held, with no message
  Time youngest_completed_;
};

}  // namespace brokersim
