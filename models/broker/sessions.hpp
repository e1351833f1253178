#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/btree_map.h>
#include <absl/container/node_hash_map.h>

#include "models/broker/backlog.hpp"
#include "models/broker/lock.hpp"
#include "models/broker/options.hpp"

namespace brokersim {

/// Stands for whoever wants to hear about a session that it holds. The broker only hands it back.
enum class Watcher : std::uint32_t { none = 0xFFFFFFFF };

/// SESS-16. `size` may exceed the text's, to stand for a large blob.
struct SessionState {
  std::string text;
  Bytes size;
};

struct Session {
  using Age = std::pair<Time, SequenceNumber>;

  std::string_view id;
  Backlog backlog;
  Lock* lock = nullptr;
  LockList unsettled;
  Time first_expiry = never;  ///< no copy in the backlog expires earlier
  std::unique_ptr<SessionState> state;
  Watcher watcher = Watcher::none;
  std::uint8_t partition = 0;
  bool is_offered = false;
  Age offered_age;
  std::size_t offered_place = 0;
};

/// The sessions of one entity, and those among them that accept-next may take (SESS-6, SESS-7).
class Sessions {
 public:
  Sessions(NextSession choice, Random random) : choice_(choice), random_(random) {}

  Session& obtain(const std::string& id);

  /// Call after a session's lock, state or first copy has changed. A session with nothing left is erased.
  void refresh(Session& session, bool is_reachable);

  [[nodiscard]] std::size_t offered() const { return by_age_.size() + unordered_.size(); }
  /// One must be on offer.
  Session& next();

  /// In the order of their ids.
  std::vector<Session*> all();
  [[nodiscard]] const auto& unordered() const { return sessions_; }

  std::int64_t states = 0;  ///< ENT-3

 private:
  void offer(Session& session);
  void withdraw(Session& session);

  NextSession choice_;
  Random random_;
  absl::node_hash_map<std::string, Session> sessions_;
  absl::btree_map<Session::Age, Session*> by_age_;  ///< for `oldest`; numbers alone would favour partition 0
  std::vector<Session*> unordered_;                 ///< for `random`
};

}  // namespace brokersim
