#pragma once

#include <deque>
#include <queue>
#include <span>
#include <tuple>

#include "models/broker/entity.hpp"
#include "models/broker/limits.hpp"
#include "models/broker/requests.hpp"
#include "models/broker/result.hpp"

namespace brokersim {

/// One Service Bus namespace as a state machine: an operation and the time go in; a result, history events
/// and the next deadline come out. No operation waits. Each group below is defined in the file it names.
/// The broker must outlive the deliveries that it hands out.
class Broker {
 public:
  using Objections = std::vector<Objection>;

  Broker(NamespaceOptions options, History& history);

  // registry.cpp
  /// The id of a path (ENT-9, ENT-10), whether or not the entity exists.
  EntityId resolve(std::string_view path);
  Caller caller(const Client* client, const Rights& rights);
  [[nodiscard]] const Entity& operator[](EntityId id) const { return *entities_[index_of(id)]; }
  [[nodiscard]] const NamespaceOptions& options() const { return options_; }
  [[nodiscard]] History& history() const { return history_; }

  // management.cpp. An operation with objections has no effect, except for `install`.
  /// Creates a whole topology, in which forwarding destinations may come after their sources.
  Objections install(std::span<const EntityDescription> descriptions);
  Objections create(const EntityDescription& description, const Caller& caller);
  Objections update(EntityId id, const EntityOptions& options, const Caller& caller);
  Objections remove(EntityId id, const Caller& caller);
  Objections add_rule(EntityId id, const RuleOptions& rule, const Caller& caller);
  Objections remove_rule(EntityId id, std::string_view name, const Caller& caller);
  Objections set_health(EntityId id, std::size_t partition, PartitionHealth health);

  // deadlines.cpp
  [[nodiscard]] Time now() const { return history_.now; }
  /// Nothing happens by itself before this time.
  [[nodiscard]] Time next_deadline() const { return next_deadline_; }
  /// Moves the clock and applies the deadlines on the way.
  void advance(Time time) {
    if (time >= next_deadline_) apply_deadlines(time);
    history_.now = time;
  }
  /// The same, where forwarding takes no time.
  void run_until(Time time);
  /// Whether a message is on its way, or will expire by itself before `horizon`.
  [[nodiscard]] bool has_work(Time horizon) const;

  // sending.cpp
  /// Stores all of a batch or nothing (SEND-4), and returns the first message's number.
  Result<SequenceNumber> send(EntityId id, std::span<const Message> messages, const Caller& caller);
  Refusal cancel(EntityId id, SequenceNumber number, const Caller& caller);

  // routing.cpp
  Routing preview(EntityId topic, const Message& message);

  // receiving.cpp
  /// Leaves `delivery` without a copy if there is no message.
  Refusal receive(const Source& source, ReceiveMode mode, const Caller& caller, Delivery& delivery);
  Result<std::vector<Delivery>> receive_deferred(const Source& source,
                                                 std::span<const SequenceNumber> numbers, ReceiveMode mode,
                                                 const Caller& caller);
  Result<std::vector<Delivery>> peek(const Source& source, SequenceNumber from, std::size_t limit,
                                     const Caller& caller);
  /// How many messages a receive could find, expired ones included. On a session entity without a session,
  /// how many sessions could be accepted.
  [[nodiscard]] std::size_t receivable(const Source& source) const;
  /// While a receiver waits, the entity is not idle (IDLE-5) and what arrives adds to `wakeups`.
  void count_waiting(EntityId id, std::int64_t change);
  std::vector<Wakeup> wakeups;

  // settling.cpp
  Refusal settle(const Delivery& delivery, const Settlement& settlement, const Caller& caller);
  Result<Time> renew(const Delivery& delivery, const Caller& caller);
  /// LOCK-13, for an entity and all under it, or with `none` for the namespace.
  void drop_locks(EntityId id);

  // session_locks.cpp
  /// Without a session id it takes the next session, or answers ServiceTimeout at once.
  Result<Source> accept_session(EntityId id, const std::string* session_id, const Caller& caller,
                                Watcher watcher = Watcher::none);
  Result<Time> renew_session(const Source& session, const Caller& caller);
  void close_session(const Source& session);
  Result<std::optional<SessionState>> get_state(const Source& session, const Caller& caller);
  Refusal set_state(const Source& session, const std::optional<SessionState>& state, const Caller& caller);

  // forwarding.cpp
  [[nodiscard]] bool has_due_forward() const { return !due_forwards_.empty(); }
  DueForward take_due_forward();
  /// Moves the source's first message, if it still has one and may.
  void forward_next(EntityId source);
  void finish_forwarding();

  // transactions.cpp
  Refusal enlist(Transaction& transaction, Transaction::Operation operation, const Caller& caller);
  Refusal commit(const Transaction& transaction, const Caller& caller);

  // storage.cpp
  /// Records each stored copy as `remaining`, so that the history's account can be checked.
  void take_census();

 private:
  Entity& entity_of(EntityId id) { return *entities_[index_of(id)]; }

  [[gnu::always_inline]] void record(EventKind kind, const Entity& entity, const Copy& copy,
                                     const Client* client = nullptr, std::string_view detail = {}) {
    history_.record({.kind = kind,
                     .entity = entity.id,
                     .message = copy.message,
                     .copy = &copy,
                     .client = client,
                     .amount = client != nullptr ? std::int64_t{copy.failed_deliveries} + 1 : 0,
                     .detail = detail});
  }

  // registry.cpp
  Entity& entity_at(std::string_view path);
  Entity& add_entity(std::string path);
  Entity& sub_queue(Entity& parent, Role role);
  void publish_facts(const Entity& entity);
  static bool has_right(const Caller& caller, Right right, const Entity& entity);
  static Refusal check_access(const Entity& entity, Right right, const Caller& caller);

  // management.cpp
  void check_place(const EntityDescription& description, Objections& objections);
  void check_links(const Entity& entity, const EntityOptions& options, const Caller& caller,
                   Objections& objections);
  Entity& make(const EntityDescription& description, std::vector<Rule> rules);
  void configure(Entity& entity, EntityOptions options, EventKind kind);
  void destroy(Entity& entity, const Client* client);
  void reopen(Entity& entity);

  // deadlines.cpp
  void arm(Entity& entity, Time deadline) {
    if (deadline < entity.deadline) add_deadline(entity, deadline);
  }
  void add_deadline(Entity& entity, Time deadline);
  void apply_deadlines(Time time);
  void apply_due(Entity& entity);
  void touch(Entity& entity) { entity.main->last_activity = entity.top->last_activity = now(); }

  // sending.cpp
  [[nodiscard]] Bytes message_limit(const Entity& top) const;
  [[nodiscard]] Refusal check_message(const Entity& top, const Message& message) const;
  [[nodiscard]] Result<std::uint8_t> check_destination(const Entity& target, const Message& message) const;
  [[nodiscard]] Result<std::uint8_t> check_send(const Entity& target, const Message& message,
                                                const Caller& caller) const;
  MessageRef admit(const Entity& target, const Message& message, const Caller& caller);
  SequenceNumber accept(Entity& target, StoredMessage& message, std::uint8_t partition, Route route);
  void place(Entity& target, StoredMessage& message, SequenceNumber number, Route route);
  void hold(Entity& target, StoredMessage& message, SequenceNumber number, Time until, Route route);
  void activate(Entity& entity, Held held);

  // routing.cpp
  static Router& router_of(Entity& topic);
  void fan_out(Entity& topic, StoredMessage& message, SequenceNumber number, Route route);
  void give_copy(const Router::Match& match, const sql::Scope& scope, StoredMessage& message, Route route);

  // storage.cpp
  static SequenceNumber next_number(const Entity& entity, std::uint8_t partition);
  static SequenceNumber take_number(Entity& entity, std::uint8_t partition);
  [[nodiscard]] bool is_full(const Entity& top, std::uint8_t partition) const;
  void charge(Entity& top, std::uint8_t partition, Bytes size);
  void charge(Entity& top, const Message& message, std::int64_t copies);
  Copy& store(Entity& entity, StoredMessage& message, SequenceNumber number, Route route,
              std::uint32_t failed_deliveries = 0);
  void enqueue(Entity& entity, StoredMessage& message, SequenceNumber number, Route route);
  void make_available(Entity& entity, Copy& copy);
  void withdraw(Entity& entity, Backlog& backlog, Copy& copy);
  Copy* next_available(Entity& entity);
  static Backlog& backlog_of(Entity& entity, const Copy& copy);
  CopyRef remove_copy(Entity& entity, Copy& copy, EventKind fate, const Client* client = nullptr,
                      std::string_view detail = {});
  void dead_letter(Entity& entity, Copy& copy, std::string_view reason, std::string_view description = {},
                   const Client* client = nullptr);
  void expire(Entity& entity, Copy& copy);
  static std::vector<Copy*> list_copies(const Entity& entity);
  static const NumberIndex& index_by_number(Entity& entity);

  // receiving.cpp
  static Refusal check_source(const Entity& entity, const Source& source, const Caller& caller);
  static Refusal check_receiver(const Entity& entity, const Source& source, const Caller& caller);
  void deliver(Entity& entity, Copy& copy, const Source& source, ReceiveMode mode, const Caller& caller,
               Delivery& delivery);

  // settling.cpp
  Lock& take_lock(Entity& entity, Copy* copy, Session* session, const Client* holder);
  Time extend(Lock& lock);
  void free_lock(Lock& lock);
  void end_lock(Lock& lock, EventKind how, const Client* client);
  static Refusal check_lock(const Entity& entity, const Delivery& delivery, const Caller& caller);
  Refusal check_settlement(const Delivery& delivery, const Settlement& settlement, const Caller& caller);
  Refusal check_renewal(const Delivery& delivery, const Caller& caller);
  void drop_locks_of(Entity& entity);

  // session_locks.cpp
  Session& session_of(Entity& entity, const std::string& id);
  void refresh(Entity& entity, Session& session);
  void expire_session(Entity& entity, Session& session);
  void expire_session_if_due(Entity& entity, Session& session);
  void end_session(Lock& lock, EventKind how, EventKind messages_end);
  Refusal check_session(const Source& session, const Caller& caller);
  Refusal check_state(const Source& session, const std::optional<SessionState>& state, const Caller& caller);
  void write_state(const Source& session, const std::optional<SessionState>& state, const Caller& caller);
  void store_state(Entity& entity, Session& session, const std::optional<SessionState>& state);

  // forwarding.cpp
  void announce_forward(const Entity& source, Copy& copy);
  void resume_forwarding(Entity& source);
  void resume_waiting_sources(Entity& destination);
  bool forward(Entity& source, Copy& copy);

  // transactions.cpp
  Refusal check(const Transaction& transaction, const Transaction::Operation& operation,
                const Caller& caller);
  void apply(const Transaction& transaction, const Transaction::Send& send, const Caller& caller);

  NamespaceOptions options_;
  Limits limits_;
  History& history_;
  Stock stock_;
  Pool<Lock> locks_;
  std::vector<std::unique_ptr<Entity>> entities_;
  absl::flat_hash_map<std::string, Entity*> by_path_;

  std::int64_t queues_and_topics_ = 0;
  std::int64_t partitioned_entities_ = 0;
  Bytes size_;
  std::vector<Entity*> short_of_room_;  ///< destinations whose sources wait while the namespace is full
  std::uint64_t arrivals_ = 0;
  std::uint64_t unnumbered_ = 0;
  std::uint64_t locks_taken_ = 0;
  std::int64_t copies_on_their_way_ = 0;  ///< locked or held

  using Deadline = std::pair<Time, EntityId>;
  std::priority_queue<Deadline, std::vector<Deadline>, std::greater<>> deadlines_;
  absl::btree_map<std::tuple<Time, EntityId, SequenceNumber>, Copy*> eager_expiries_;
  Time next_deadline_ = never;
  std::deque<DueForward> due_forwards_;
};

/// PART-3: the partition that a key belongs to.
inline std::uint8_t partition_for(std::string_view key, std::size_t partitions) {
  return partitions == 1 ? 0 : static_cast<std::uint8_t>(stable_hash(key) % partitions);
}

/// PART-3: what decides a message's partition, or nothing for round-robin.
std::string partition_key_of(const Entity& top, const Message& message);

/// SEND-3: whether its properties are too large.
bool has_oversized_properties(const Message& message);

}  // namespace brokersim
