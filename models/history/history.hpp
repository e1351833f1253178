#pragma once

#include <array>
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
  using Recorder = void (*)(Observer* observer, const Event& event);

  virtual ~Observer() = default;
  virtual void record(const Event& event) = 0;

  /// What does `record`'s job for one kind. With one for each, the compiler can put it where the event
  /// arises.
  [[nodiscard]] virtual Recorder recorder_of(EventKind /*kind*/) const {
    return [](Observer* observer, const Event& event) { observer->record(event); };
  }
};

/// The one stream of events, with the names that its ids stand for.
class History {
 public:
  History() { unsubscribe_all(); }

  Time now;
  std::deque<EntityFacts> entities;  ///< by id. It may grow during a run
  std::deque<Client> clients;

  [[nodiscard]] const EntityFacts& operator[](EntityId id) const { return entities[index_of(id)]; }

  /// The queue or topic whose quota an entity uses.
  [[nodiscard]] EntityId top_of(EntityId entity) const {
    while ((*this)[entity].parent != EntityId::none) entity = (*this)[entity].parent;
    return entity;
  }

  const Client& add_client(std::string name, std::string group) {
    return clients.emplace_back(std::move(name), std::move(group),
                                static_cast<std::uint32_t>(clients.size()));
  }

  void subscribe(Observer& observer) {
    if (first_ != nullptr) return others_.push_back(&observer);
    first_ = &observer;
    for (std::size_t kind = 0; kind < recorders_.size(); ++kind)
      recorders_[kind] = observer.recorder_of(static_cast<EventKind>(kind));
  }

  void unsubscribe_all() {
    first_ = nullptr;
    others_.clear();
    recorders_.fill([](Observer* /*nobody*/, const Event& /*unheard*/) {});
  }

  [[gnu::always_inline]] void record(Event event) {
    event.time = now;
    recorders_[index_of(event.kind)](first_, event);
    if (!others_.empty()) tell_others(event);
  }

 private:
  [[gnu::noinline]] void tell_others(const Event& event) {
    for (Observer* observer : others_) observer->record(event);
  }

  Observer* first_ = nullptr;
  std::vector<Observer*> others_;
  std::array<Observer::Recorder, count_of<EventKind>> recorders_;  ///< of the first
};

}  // namespace brokersim
