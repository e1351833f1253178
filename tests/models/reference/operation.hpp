#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/broker/options.hpp"
#include "models/history/history.hpp"

/// Plain data that the core and the reference broker are both given, and both answer with.
namespace brokersim::reference {

using Number = std::uint64_t;

struct Letter {
  std::string id;
  std::string session;
  std::string key;
  std::string subject;
  std::map<std::string, Value> properties;
  Bytes size = 1_KB;
  Duration time_to_live = forever;
  Time scheduled = never;

  // The broker writes the rest.
  Time enqueued;
  Number first_number = 0;
  std::int64_t hops = 0;
  std::string reason;
  std::string description;  ///< an application's; the broker's own wording is not compared
  std::string source;

  bool operator==(const Letter&) const = default;
};

/// Every name that is used, in alphabetical order. One with a slash may be a queue as well as a subscription.
inline constexpr auto all_paths =
    spelled("a", "a/x", "a/y", "a/z", "b", "b/x", "b/y", "c", "c/x", "d", "e", "f");

enum class Place : std::uint8_t { main, dead_letters, transfers, transfer_dead_letters };
constexpr auto names(Place /*unused*/) {
  return spelled("", "/$DeadLetterQueue", "/$Transfer", "/$Transfer/$DeadLetterQueue");
}

struct Address {
  std::string path;  ///< of a queue, topic or subscription, in lower case
  Place place = Place::main;

  [[nodiscard]] std::string text() const { return path + std::string(name_of(place)); }
  auto operator<=>(const Address&) const = default;
};

/// The core is given the text. The reference knows what each one means.
enum class Filter : std::uint8_t {
  all,
  none,
  one,
  not_one,
  missing,
  quotient,
  like,
  correlation,
  unparsable
};
constexpr auto names(Filter /*unused*/) {
  return spelled("1=1", "1=0", "kind = 1", "NOT (Kind = 1)", "kind IS NULL", "6 / kind > 3",
                 "sys.Label LIKE 'r%' OR kind = 2", "", "kind == 1");
}

enum class Action : std::uint8_t { none, remove, quotient, subject, session, doubling };
constexpr auto names(Action /*unused*/) {
  return spelled("", "REMOVE kind", "SET sys.Label = 'rose'; SET mark = 6 / kind", "SET sys.Label = 'red'",
                 "SET sys.SessionId = 'b'", "SET note = note + note");
}

struct RuleSketch {
  std::string name = "$Default";
  Filter filter = Filter::all;
  Action action = Action::none;
  Letter wanted;  ///< by a correlation filter: id, session, subject and properties, where given
};

enum class Verb : std::uint8_t {
  wait,
  audit,
  create,
  update,
  remove,
  add_rule,
  remove_rule,
  set_health,
  drop_locks,
  start_waiting,
  stop_waiting,
  send,
  cancel,
  receive,
  fetch,
  peek,
  complete,
  abandon,
  defer,
  dead_letter,
  release,
  renew,
  accept,
  renew_session,
  close,
  get_state,
  set_state,
  commit,
};
constexpr auto names(Verb /*unused*/) {
  return spelled("wait", "audit", "create", "update", "remove", "add_rule", "remove_rule", "set_health",
                 "drop_locks", "start_waiting", "stop_waiting", "send", "cancel", "receive", "fetch", "peek",
                 "complete", "abandon", "defer", "dead_letter", "release", "renew", "accept", "renew_session",
                 "close", "get_state", "set_state", "commit");
}

/// Names a delivery, a session or a transaction, whatever other operations shrinking removes. 0 is none.
using Label = std::size_t;

struct Operation {
  Verb verb = Verb::audit;
  Label label = 0;  ///< of what it obtains; several deliveries count up from it
  Address address;
  std::vector<Rights::Grant> grants{Rights::Grant{}};

  Label delivery = 0;
  Label session = 0;
  Label transaction = 0;     ///< to enlist in, or to commit
  bool cross_entity = true;  ///< of a transaction that this operation begins

  std::vector<Letter> letters;
  std::vector<Number> numbers;  ///< to cancel or fetch, or to peek from
  std::size_t count = 0;        ///< the most to peek, or the partition whose health is set
  ReceiveMode mode = ReceiveMode::peek_lock;
  std::optional<std::string> text;  ///< a session's id or state, a dead letter's reason or a rule's name
  Bytes size;                       ///< of the state
  std::map<std::string, Value> modified;
  Duration duration{};
  bool is_down = false;

  Role role = Role::queue;
  EntityOptions options;
  std::vector<RuleSketch> rules;
};

struct SeenMessage {
  Address address;
  Number number = 0;
  Letter letter;
  MessageState state = MessageState::active;
  std::int64_t delivery_count = 0;
  Time locked_until = never;

  bool operator==(const SeenMessage&) const = default;
};

struct Reply {
  Error error = Error::none;
  std::vector<std::pair<std::string, std::int64_t>> facts;
  std::vector<SeenMessage> messages;

  bool operator==(const Reply&) const = default;
};

void sort_by_address(std::vector<SeenMessage>& messages);

std::string describe(const NamespaceOptions& options);
std::string describe(const Operation& operation);
std::string describe(const Reply& reply);

}  // namespace brokersim::reference
