#pragma once

#include <array>
#include <list>
#include <set>

#include "tests/models/reference/operation.hpp"

namespace brokersim::reference {

/// A second broker, written from the rules alone: plain lists, and a scan for every question. A comment that
/// starts with "Choice" marks what the rules leave open and both brokers must settle alike.
class NaiveBroker {
 public:
  using Token = std::uint64_t;

  struct Item {
    Letter letter;
    Number number = 0;
    std::size_t partition = 0;
    Place place = Place::main;
    MessageState state = MessageState::active;
    std::int64_t failures = 0;
    std::uint64_t arrival = 0;  ///< shared by the copies of one send
    Token token = 0;            ///< 0 unless it is locked
    Token session_token = 0;
    Time locked_until = never;
    std::string destination;  ///< TX-7
    bool is_stuck = false;    ///< a dead letter that cannot be forwarded (FWD-23)

    [[nodiscard]] bool is_waiting_in(Place where) const {
      return place == where && state == MessageState::active && token == 0 && !is_stuck;
    }
  };

  struct Session {
    std::string id;
    Token token = 0;
    Time locked_until = never;
    std::optional<std::string> state;
    Bytes state_size;
  };

  struct Record {
    std::string id;
    std::string key;
    Time time;
    Number number = 0;
  };

  struct Node {
    std::string path;
    std::string root;  ///< its topic, or itself
    Role role = Role::queue;
    EntityOptions options;
    std::vector<RuleSketch> rules;
    std::list<Item> items;  ///< its sub-queues' too
    std::list<Session> sessions;
    std::vector<Record> records;
    std::array<Number, 16> last_number{};
    Number transfers = 0;
    std::array<bool, 16> is_down{};
    std::size_t send_turn = 0;
    std::size_t receive_turn = 0;
    Time last_activity;
  };

  /// What a client keeps of a delivery or a session.
  struct Handle {
    Address address;
    Token token = 0;
    Token session_token = 0;
    std::size_t partition = 0;
    bool is_session = false;
  };

  struct Transaction {
    bool cross_entity = true;
    Time started = never;
    std::string via;
    std::optional<std::size_t> partition;
    std::vector<Operation> operations;
  };

  explicit NaiveBroker(NamespaceOptions options) : options_(std::move(options)) {}

  Reply apply(const Operation& operation);

  /// Whether what the operation names was obtained. Shrinking leaves some that are not.
  [[nodiscard]] bool can_apply(const Operation& operation);

  // The generator reads these, to aim at what exists.
  [[nodiscard]] Time next_deadline();
  Time now;
  std::list<Node> nodes;
  std::map<Label, Handle> handles;
  std::map<Label, Transaction> transactions;
  std::multiset<Address> waiting;

 private:
  // naive_management.cpp
  Reply perform(const Operation& operation);
  Node* find(const std::string& path);
  Node& root_of(const Node& node) { return *find(node.root); }
  std::size_t partitions_of(const Node& node);
  static bool may(const Operation& operation, Right right, const std::string& root);
  Error check_access(const Operation& operation, Right right, const Address& address);
  void touch(Node& node);
  Error check_links(const Operation& operation, const EntityOptions& old);
  void configure(Node& node, const EntityOptions& options);
  Error set_health(const Operation& operation);
  std::int64_t receivable(Node& node);
  Error create(const Operation& operation);
  Error update(const Operation& operation);
  Error change_rules(const Operation& operation);
  void remove(Node& node);
  Reply audit();

  // naive_time.cpp
  std::vector<Node*> by_path();
  [[nodiscard]] Time deadline_of(const Item& item) const;
  void expire_eagerly(Node& node);
  Time idle_deadline(const Node& node);
  void run_until(Time time);
  void apply_deadlines(Node& node);

  // naive_sending.cpp
  Bytes size_of(const Node& root, std::optional<std::size_t> partition);
  bool is_full(const Node& root, std::size_t partition);
  [[nodiscard]] Bytes message_limit(const Node& root) const;
  static std::string key_of(const Node& root, const Letter& letter);
  std::optional<std::size_t> choose_partition(const Node& root, const Letter& letter);
  Error check_letter(const Node& root, const Letter& letter);
  Error check_arrival(const Node& root, const Letter& letter);
  Error check_send(const Operation& operation);
  Reply send(const Operation& operation);
  Number accept(Node& root, Letter letter, std::size_t partition);
  Number publish(Node& root, Letter letter, std::size_t partition);
  void copy_to(Node& subscription, const Letter& letter, std::size_t partition);
  Item& store(Node& node, Letter letter, std::size_t partition);
  Error cancel(const Operation& operation);

  // naive_forwarding.cpp
  static bool forwards(const Node& node, Place place);
  static std::string destination_of(const Node& node, const Item& item);
  void announce(const Node& node, const Item& item);
  void drain(const Address& source);
  void retry_forwards_to(const std::string& path);
  void reopen(Node& node);
  void finish_forwarding();
  bool forward(Node& node, Item& item);
  bool is_overdue(Node& node, Place place);

  // naive_receiving.cpp
  bool is_available(const Node& node, const Item& item, Place place);
  Item* next_item(Node& node, Place place, const Session* session = nullptr);
  std::map<std::string, const Item*> free_sessions(Node& node);
  Session* session_of(const Handle& handle);
  Item* item_of(const Handle& handle);
  Handle source_of(const Operation& operation);
  Error check_source(const Operation& operation, const Handle& source);
  SeenMessage deliver(Node& node, Item& item, const Operation& operation, Label label);
  Reply receive(const Operation& operation);
  Reply fetch(const Operation& operation);
  Reply peek(const Operation& operation);
  [[nodiscard]] bool has_expired(const Item& item) const;
  void expire(Node& node, Item& item);
  void expire_session(Node& node, const std::string& id);
  bool expire_session_if_due(Node& node, const std::string& id);
  void dead_letter(Node& node, Item& item, std::string_view reason, std::string description = {});
  void erase(Node& node, const Item& item);
  void unlock(Node& node, const std::vector<Item*>& items, bool counts);
  void unlock(Node& node, Session& session, bool counts);
  void end_locks(Node& node, bool all);
  Error check_settlement(const Operation& operation);
  Reply settle(const Operation& operation);
  Reply accept_session(const Operation& operation);
  Error check_session(const Operation& operation);
  void write_state(const Operation& operation);
  Reply use_session(const Operation& operation);

  // naive_transactions.cpp
  Node& root_used_by(const Operation& operation);
  std::optional<std::size_t> partition_used_by(const Operation& operation, const Node& via);
  void apply_part(const Transaction& transaction, const Operation& operation);
  Error check_part(const Transaction& transaction, const Operation& operation);
  Error enlist(const Operation& operation);
  Error commit(const Operation& operation);

  NamespaceOptions options_;
  std::list<Address> due_forwards_;
  std::set<Address> draining_;
  std::map<std::string, std::vector<Address>> held_up_by_;
  std::uint64_t arrivals_ = 0;
  Token tokens_ = 0;
};

/// STAT-1
inline bool refuses(const NaiveBroker::Node& node, EntityStatus one_way) {
  return node.options.status == EntityStatus::disabled || node.options.status == one_way;
}

}  // namespace brokersim::reference
