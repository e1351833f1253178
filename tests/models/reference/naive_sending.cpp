#include <algorithm>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {
namespace {

enum class Verdict : std::uint8_t { no, yes, error };

Verdict verdict(bool matches) { return matches ? Verdict::yes : Verdict::no; }

Value kind_of(const Letter& letter) {
  return letter.properties.contains("kind") ? letter.properties.at("kind") : Value{};
}

std::string_view note_of(const Letter& letter) {
  const auto note = letter.properties.find("note");
  if (note == letter.properties.end() || note->second == Value{}) return {};
  return std::get<std::string>(note->second);
}

bool correlates(const Letter& wanted, const Letter& letter) {
  const auto agrees = [&](std::string Letter::* field) {
    return (wanted.*field).empty() || wanted.*field == letter.*field;
  };
  return agrees(&Letter::id) && agrees(&Letter::session) && agrees(&Letter::subject) &&
         (wanted.properties.empty() || kind_of(wanted) == kind_of(letter));
}

/// `kind` is missing (SQL-6), a string (SQL-12) or an integer.
Verdict test(const RuleSketch& rule, const Letter& letter) {
  if (rule.filter == Filter::all || rule.filter == Filter::none) return verdict(rule.filter == Filter::all);
  if (rule.filter == Filter::correlation) return verdict(correlates(rule.wanted, letter));
  if (rule.filter == Filter::like && letter.subject.starts_with('r')) return Verdict::yes;
  const Value kind = kind_of(letter);
  if (rule.filter == Filter::missing) return verdict(kind == Value{});
  if (kind == Value{}) return Verdict::no;
  if (std::holds_alternative<std::string>(kind)) return Verdict::error;
  const std::int64_t number = std::get<std::int64_t>(kind);
  if (rule.filter == Filter::quotient) return number == 0 ? Verdict::error : verdict(6 / number > 3);
  if (rule.filter == Filter::not_one) return verdict(number != 1);
  return verdict(number == (rule.filter == Filter::one ? 1 : 2));
}

/// Nothing if the action fails.
std::optional<Letter> act(const RuleSketch& rule, Letter letter) {
  if (rule.action == Action::remove) letter.properties.erase("kind");
  if (rule.action == Action::subject) letter.subject = "red";
  if (rule.action == Action::session) letter.session = "b";
  if (rule.action == Action::doubling) {
    const std::string note(note_of(letter));
    if (2 * note.size() > 32 * 1024) return std::nullopt;  // Choice: no string is longer than a property
    letter.properties["note"] = note.empty() ? Value{} : Value{note + note};  // SQL-15
  }
  if (rule.action == Action::quotient) {
    const Value kind = kind_of(letter);
    if (std::holds_alternative<std::string>(kind) || kind == Value{std::int64_t{0}}) return std::nullopt;
    letter.subject = "rose";
    letter.properties["mark"] = kind == Value{} ? Value{} : Value{6 / std::get<std::int64_t>(kind)};
  }
  letter.properties["RuleName"] = rule.name;  // RULE-6
  return letter;
}

/// SEND-3
bool has_long_note(const Letter& letter) {
  return std::string_view("note").size() + note_of(letter).size() > 32 * 1024;
}

}  // namespace

/// QUOTA-3 to QUOTA-6
Bytes NaiveBroker::size_of(const Node& root, std::optional<std::size_t> partition) {
  Bytes size;
  std::set<std::uint64_t> large;
  for (const Node& node : nodes) {
    if (node.root != root.path) continue;
    for (const Item& item : node.items) {
      if (partition && item.partition != partition) continue;
      size += item.letter.size;
      if (item.letter.size > 1_MB && large.insert(item.arrival).second) size += item.letter.size;
    }
    for (const Session& session : node.sessions) {
      if (!partition || stable_hash(session.id) % partitions_of(root) == partition)
        size += session.state_size;
    }
  }
  return size;
}

/// QUOTA-2, PART-2
bool NaiveBroker::is_full(const Node& root, std::size_t partition) {
  const bool is_shared = options_.tier == Tier::premium;
  return size_of(root, is_shared ? std::nullopt : std::optional(partition)) >= root.options.max_size;
}

/// ENT-2
Bytes NaiveBroker::message_limit(const Node& root) const {
  if (root.options.max_message_size > Bytes{}) return root.options.max_message_size;
  if (options_.tier == Tier::ideal) return 100_MB;
  return options_.tier == Tier::premium ? 1_MB : 256_KB;
}

/// PART-3
std::string NaiveBroker::key_of(const Node& root, const Letter& letter) {
  if (!letter.session.empty()) return letter.session;
  if (!letter.key.empty()) return letter.key;
  return root.options.requires_duplicate_detection ? letter.id : "";
}

/// PART-3, PART-7
std::optional<std::size_t> NaiveBroker::choose_partition(const Node& root, const Letter& letter) {
  const std::size_t count = partitions_of(root);
  const std::string key = key_of(root, letter);
  for (std::size_t step = 0; step < count; ++step) {
    const std::size_t partition = (key.empty() ? root.send_turn + step : stable_hash(key)) % count;
    if (!root.is_down[partition]) return partition;
  }
  return std::nullopt;
}

Error NaiveBroker::check_letter(const Node& root, const Letter& letter) {
  if (letter.id.size() > 128 || letter.time_to_live <= 0s) return Error::argument;  // SEND-3, TTL-3
  // PART-4. Choice: with or without partitions.
  if (!letter.session.empty() && !letter.key.empty() && letter.session != letter.key)
    return Error::invalid_operation;
  const bool is_large = letter.size + options_.assumptions.message_overhead > message_limit(root);
  return is_large || has_long_note(letter) ? Error::message_size_exceeded : Error::none;
}

Error NaiveBroker::check_arrival(const Node& root, const Letter& letter) {
  if (root.options.requires_session && letter.session.empty()) return Error::invalid_operation;  // SESS-1
  const auto partition = choose_partition(root, letter);
  if (!partition) return Error::general_error;
  return is_full(root, *partition) ? Error::quota_exceeded : Error::none;
}

Error NaiveBroker::check_send(const Operation& operation) {
  if (const Error error = check_access(operation, Right::send, operation.address); error != Error::none)
    return error;
  const Node& root = *find(operation.address.path);
  if (root.role == Role::subscription || operation.address.place != Place::main)
    return Error::invalid_operation;
  if (refuses(root, EntityStatus::send_disabled)) return Error::messaging_entity_disabled;
  Bytes batch;
  for (const Letter& letter : operation.letters) {
    if (partitions_of(root) > 1 && key_of(root, letter) != key_of(root, operation.letters[0])) {
      return Error::invalid_operation;  // SEND-5
    }
    if (const Error error = check_letter(root, letter); error != Error::none) return error;
    if (const Error error = check_arrival(root, letter); error != Error::none) return error;
    batch += letter.size + options_.assumptions.message_overhead;
    const bool is_limited = options_.tier != Tier::ideal && &letter != operation.letters.data();
    if (is_limited && batch > (options_.tier == Tier::premium ? 1_MB : 256_KB))
      return Error::message_size_exceeded;  // ENT-2
  }
  return Error::none;
}

Reply NaiveBroker::send(const Operation& operation) {
  if (const Error error = check_send(operation); error != Error::none) return {error};
  Node& root = *find(operation.address.path);
  const std::size_t partition = *choose_partition(root, operation.letters[0]);
  Reply reply;
  for (Letter letter : operation.letters) {
    letter.size += options_.assumptions.message_overhead;
    const Number number = accept(root, letter, partition);
    if (reply.facts.empty()) reply.facts.emplace_back("number", number);
  }
  return reply;
}

Number NaiveBroker::accept(Node& root, Letter letter, std::size_t partition) {
  touch(root);
  if (key_of(root, letter).empty()) root.send_turn = partition + 1;
  if (root.options.requires_duplicate_detection) {
    const std::string key = partitions_of(root) > 1 ? key_of(root, letter) : "";  // DUP-2
    for (const Record& record : root.records) {
      const bool is_recent = now < record.time + root.options.duplicate_detection_history_time_window;
      if (record.id == letter.id && record.key == key && is_recent) return record.number;
    }
    root.records.push_back(
        {letter.id, key, now, (Number{partition} << 48U) + root.last_number[partition] + 1});
  }
  letter.time_to_live = std::min(letter.time_to_live, root.options.default_message_time_to_live);  // TTL-1
  if (letter.scheduled == never || letter.scheduled <= now) return publish(root, letter, partition);
  ++arrivals_;
  Item& item = store(root, letter, partition);
  item.state = MessageState::scheduled;
  return item.number;
}

Number NaiveBroker::publish(Node& root, Letter letter, std::size_t partition) {
  ++arrivals_;
  if (root.role == Role::queue) {
    const Item& item = store(root, letter, partition);
    announce(root, item);
    return item.number;
  }
  const Number number = (Number{partition} << 48U) + ++root.last_number[partition];
  if (letter.first_number == 0) letter.first_number = number;                                      // SEQ-2
  letter.time_to_live = std::min(letter.time_to_live, root.options.default_message_time_to_live);  // TTL-2
  for (Node& node : nodes) {
    if (node.role != Role::subscription || node.root != root.path) continue;
    Letter copy = letter;
    copy.time_to_live = std::min(copy.time_to_live, node.options.default_message_time_to_live);
    copy_to(node, copy, partition);
  }
  return number;
}

/// RULE-5 to RULE-8
void NaiveBroker::copy_to(Node& subscription, const Letter& letter, std::size_t partition) {
  const auto fail = [&](std::string_view reason) {
    Item& item = store(subscription, letter, partition);  // Choice: a dropped copy uses a number too
    if (!subscription.options.dead_lettering_on_filter_evaluation_exceptions)
      return erase(subscription, item);
    dead_letter(subscription, item, reason);
  };
  const auto give = [&](const Letter& copy, bool has_changed) {
    Item& item = store(subscription, copy, partition);
    if (has_changed && has_long_note(copy)) {
      dead_letter(subscription, item, "HeaderSizeExceeded");
    } else if (subscription.options.requires_session && copy.session.empty()) {
      dead_letter(subscription, item, "Session ID is null");  // SESS-2
    } else {
      announce(subscription, item);
    }
  };
  std::vector<RuleSketch> rules = subscription.rules;
  std::ranges::sort(rules, {},
                    [](const RuleSketch& rule) { return std::pair(rule.action != Action::none, rule.name); });
  bool has_plain_copy = false;
  for (const RuleSketch& rule : rules) {
    const Verdict result = test(rule, letter);
    if (result == Verdict::error) fail("FilterException");
    if (result != Verdict::yes) continue;
    if (rule.action == Action::none) {
      if (!has_plain_copy) give(letter, false);
      has_plain_copy = true;
    } else if (const auto changed = act(rule, letter)) {
      give(*changed, true);
    } else {
      fail("RuleActionException");
    }
  }
}

NaiveBroker::Item& NaiveBroker::store(Node& node, Letter letter, std::size_t partition) {
  const Number number = (Number{partition} << 48U) + ++node.last_number[partition];  // SEQ-1, PART-5
  letter.enqueued = now;
  if (letter.first_number == 0) letter.first_number = number;
  return node.items.emplace_back(
      Item{.letter = std::move(letter), .number = number, .partition = partition, .arrival = arrivals_});
}

Error NaiveBroker::cancel(const Operation& operation) {
  if (const Error error = check_access(operation, Right::send, operation.address); error != Error::none)
    return error;
  Node& node = *find(operation.address.path);
  for (const Item& item : node.items) {
    if (item.state != MessageState::scheduled || item.number != operation.numbers[0]) continue;
    touch(node);
    erase(node, item);
    return Error::none;
  }
  return Error::message_not_found;  // SCH-5
}

}  // namespace brokersim::reference
