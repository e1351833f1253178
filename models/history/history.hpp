#pragma once

#include <deque>
#include <string>
#include <vector>

#include "models/history/event.hpp"

namespace brokersim {

enum class Role : std::uint8_t {
  queue,
  topic,
  subscription,
  dead_letter_queue,  ///< of a queue, a subscription or a transfer queue
  transfer_queue,     ///< where messages sent via an entity wait (TX-7)
};
constexpr auto names(Role /*unused*/) {
  return spelled("queue", "topic", "subscription", "dead_letter_queue", "transfer_queue");
}

/// What a reader of the history needs to know of an entity, as it was last created or updated.
struct EntityFacts {
  std::string path;  ///< `queue`, `topic/subscription`, `queue/$DeadLetterQueue`, `queue/$Transfer`
  Role role = Role::queue;
  EntityId parent = EntityId::none;  ///< of a subscription or a sub-queue; its id is the smaller
  EntityId forward_to = EntityId::none;
  Bytes max_size;  ///< of a queue or topic, all partitions together
  Duration lock_duration{};
  bool partitioned = false;
  bool requires_session = false;
  bool supports_ordering = false;
};

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void record(const Event& event) = 0;
};

/// The one stream of events, with the names that its ids stand for.
class History {
 public:
  Time now;
  std::deque<EntityFacts> entities;  ///< by id. It may grow during a run
  std::deque<Client> clients;

  [[nodiscard]] const EntityFacts& operator[](EntityId id) const { return entities[index_of(id)]; }

  const Client& add_client(std::string name, std::string group) {
    return clients.emplace_back(std::move(name), static_cast<std::uint32_t>(clients.size()),
                                std::move(group));
  }

  void subscribe(Observer& observer) { observers_.push_back(&observer); }
  void unsubscribe_all() { observers_.clear(); }

  void record(Event event) {
    event.time = now;
    for (Observer* observer : observers_) observer->record(event);
  }

 private:
  std::vector<Observer*> observers_;
};

}  // namespace brokersim
