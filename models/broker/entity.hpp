#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <boost/container/small_vector.hpp>

#include "models/broker/duplicates.hpp"
#include "models/broker/number_index.hpp"
#include "models/broker/router.hpp"
#include "models/broker/sessions.hpp"

namespace brokersim {

struct PartitionHealth {
  bool is_down = false;  ///< PART-7
  Duration delay{};      ///< before a message that it has accepted can be received
};

/// One part of an entity. An entity that is not partitioned has one.
struct Partition {
  Backlog backlog;
  std::uint64_t last_number = 0;

  // Of a queue or topic.
  Bytes size;
  PartitionHealth health;
  Time held_until;  ///< of the last message that it held back
};

using Partitions = boost::container::small_vector<Partition, 1>;

/// A copy that waits for a time: a scheduled one, or one that a slow topic or partition holds back.
struct Held {
  Copy* copy = nullptr;
  Route route = Route::schedule;
};

/// What a queue or topic keeps for itself and for all that lies under it.
struct Root {
  Root(Seed seed, const std::string& path) : ids(seed, path, "newid"), reordering(seed, path, "reordering") {}

  Bytes size;
  absl::flat_hash_map<std::uint64_t, std::int64_t> large_copies;  ///< by Stamp::arrival (QUOTA-5)
  std::size_t next_partition = 0;                                 ///< for sends without a key (PART-3)
  std::unique_ptr<DuplicateWindow> duplicates;

  std::vector<Entity*> subscriptions;  ///< in the order they were created
  std::int64_t sql_filters = 0;
  std::int64_t correlation_filters = 0;
  std::unique_ptr<Router> router;  ///< built when it is needed
  Random ids;
  Random reordering;
};

/// A queue, a subscription and a sub-queue are one message store in different roles. A topic uses it for
/// its scheduled messages alone. Every stored copy is in exactly one backlog, lock or map.
struct alignas(64) Entity {
  // What every message needs comes first, as a run with thousands of entities waits for memory.
  EntityOptions options;  ///< a sub-queue follows `main`
  EntityId id = EntityId::none;
  Role role = Role::queue;
  bool exists = false;  ///< a sub-queue follows `main`
  Entity* main = this;  ///< the queue, topic or subscription that a sub-queue belongs to
  Entity* top = this;   ///< the queue or topic whose quota it uses
  Entity* forward_to = nullptr;
  std::unique_ptr<Sessions> sessions;

  std::int64_t available = 0;  ///< copies in its backlogs and its sessions'
  std::int64_t waiting_receivers = 0;
  Time last_activity;
  Time deadline = never;                      ///< its entry in the broker's deadlines
  LockList locks;                             ///< in the order they expire
  std::size_t next_backlog = 0;               ///< receives take the partitions in turn (PART-6)
  std::unique_ptr<NumberIndex> number_index;  ///< from the first peek or cancellation on
  Partitions partitions = Partitions(1);
  Pool<Copy>::Run spare_copies;

  std::string path;
  Entity* dead_letters = nullptr;
  Entity* transfers = nullptr;
  std::unique_ptr<Root> root;         ///< where `top` is this
  std::map<std::string, Rule> rules;  ///< by folded name

  CopiesByNumber deferred;
  absl::btree_map<std::pair<Time, SequenceNumber>, Held> held;
  std::int64_t scheduled = 0;  ///< of `held`
  Backlog unforwardable;       ///< dead letters that their forwarding cannot move (FWD-23)

  bool is_draining = false;              ///< each forward starts another, until the backlog is empty
  std::vector<Entity*> waiting_sources;  ///< dead-letter queues that wait to forward here (FWD-22)
  std::vector<Entity*> waits_for;        ///< those that have it among their `waiting_sources`

  [[nodiscard]] bool is_sub_queue() const { return role >= Role::dead_letter_queue; }
  [[nodiscard]] bool is_partitioned() const { return top->partitions.size() > 1; }
  [[nodiscard]] bool forwards() const { return forward_to != nullptr || role == Role::transfer_queue; }
  [[nodiscard]] bool takes_sends() const {
    return options.status == EntityStatus::active || options.status == EntityStatus::receive_disabled;
  }
  [[nodiscard]] bool takes_receives() const {
    return main->options.status == EntityStatus::active ||
           main->options.status == EntityStatus::send_disabled;
  }
  [[nodiscard]] bool is_up(std::size_t partition) const {
    return is_sub_queue() || !top->partitions[partition].health.is_down;
  }
  /// TTL-1, TTL-2
  [[nodiscard]] Duration capped(Duration time_to_live) const {
    return std::min(time_to_live, std::min(options.default_message_time_to_live,
                                           top->options.default_message_time_to_live));
  }
  /// DLQ-2
  [[nodiscard]] Time expiry_of(const Copy& copy) const {
    return is_sub_queue() ? never : copy.message->expires_at();
  }
};

}  // namespace brokersim
