#include <algorithm>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {

/// Choice: a partition that is down hides its active messages, but not its sub-queues.
bool NaiveBroker::is_available(const Node& node, const Item& item, Place place) {
  if (!item.is_waiting_in(place) || place != Place::main) return item.is_waiting_in(place);
  const bool has_sessions = node.options.requires_session;
  return !root_of(node).is_down[has_sessions ? stable_hash(item.letter.session) % partitions_of(node)
                                             : item.partition];
}

/// LOCK-1, TTL-5. Choice: partitions answer in turn (PART-6), and only expired messages in the way are
/// removed.
NaiveBroker::Item* NaiveBroker::next_item(Node& node, Place place, const Session* session) {
  const bool takes_turns = session == nullptr && place == Place::main;
  const auto rank = [&](const Item& item) {
    return std::pair(takes_turns && item.partition < node.receive_turn, item.number);
  };
  while (true) {
    Item* first = nullptr;
    for (Item& item : node.items) {
      if (!is_available(node, item, place) || (session != nullptr && item.letter.session != session->id))
        continue;
      if (first == nullptr || rank(item) < rank(*first)) first = &item;
    }
    if (first == nullptr) return nullptr;
    if (!has_expired(*first)) {
      if (takes_turns) node.receive_turn = first->partition + 1;
      return first;
    }
    expire(node, *first);
  }
}

/// SESS-6: each with its first message.
std::map<std::string, const NaiveBroker::Item*> NaiveBroker::free_sessions(Node& node) {
  std::map<std::string, const Item*> firsts;
  for (const Item& item : node.items) {
    if (!is_available(node, item, Place::main)) continue;
    const Item*& first = firsts[item.letter.session];
    if (first == nullptr || item.number < first->number) first = &item;
  }
  for (const Session& session : node.sessions) {
    if (session.token != 0) firsts.erase(session.id);
  }
  return firsts;
}

NaiveBroker::Session* NaiveBroker::session_of(const Handle& handle) {
  for (Node& node : nodes) {
    for (Session& session : node.sessions) {
      if (session.token != 0 && session.token == handle.session_token) return &session;
    }
  }
  return nullptr;
}

NaiveBroker::Item* NaiveBroker::item_of(const Handle& handle) {
  for (Item& item : find(handle.address.path)->items) {
    if (item.token == handle.token) return &item;
  }
  return nullptr;
}

NaiveBroker::Handle NaiveBroker::source_of(const Operation& operation) {
  return operation.session != 0 ? handles.at(operation.session) : Handle{operation.address};
}

Error NaiveBroker::check_source(const Operation& operation, const Handle& source) {
  if (const Error error = check_access(operation, Right::listen, source.address); error != Error::none) {
    return error;
  }
  const Node& node = *find(source.address.path);
  const Place place = source.address.place;
  if (forwards(node, place)) return Error::invalid_operation;  // FWD-3, FWD-21
  if (refuses(node, EntityStatus::receive_disabled)) return Error::messaging_entity_disabled;
  if (source.session_token != 0)
    return session_of(source) != nullptr ? Error::none : Error::session_lock_lost;
  const bool has_sessions = node.options.requires_session && place == Place::main;  // SESS-17
  if (operation.verb == Verb::peek) return Error::none;                             // PEEK-5
  if (node.role == Role::topic && place == Place::main) return Error::invalid_operation;
  return has_sessions == (operation.verb == Verb::accept) ? Error::none : Error::invalid_operation;  // SESS-3
}

SeenMessage NaiveBroker::deliver(Node& node, Item& item, const Operation& operation, Label label) {
  Handle handle = source_of(operation);
  handle.partition = item.partition;
  handle.is_session = false;
  SeenMessage seen{handle.address, item.number, item.letter, item.state, item.failures + 1};
  if (operation.mode == ReceiveMode::receive_and_delete) {
    erase(node, item);
  } else {
    const Session* session = session_of(handle);
    item.token = handle.token = ++tokens_;
    item.session_token = handle.session_token;
    item.locked_until = session != nullptr ? never : now + node.options.lock_duration;  // SESS-9
    seen.locked_until = session != nullptr ? session->locked_until : item.locked_until;
  }
  handles[label] = handle;
  return seen;
}

Reply NaiveBroker::receive(const Operation& operation) {
  const Handle source = source_of(operation);
  if (const Error error = check_source(operation, source); error != Error::none) return {error};
  Node& node = *find(source.address.path);
  touch(node);
  const Session* session = session_of(source);
  if (session != nullptr) expire_session_if_due(node, session->id);
  Item* item = next_item(node, source.address.place, session);
  return item != nullptr ? Reply{.messages = {deliver(node, *item, operation, operation.label)}} : Reply{};
}

Reply NaiveBroker::fetch(const Operation& operation) {
  const Handle source = source_of(operation);
  if (const Error error = check_source(operation, source); error != Error::none) return {error};
  Node& node = *find(source.address.path);
  touch(node);
  const Session* session = session_of(source);
  std::vector<Item*> found;
  for (const Number number : operation.numbers) {
    const auto item = std::ranges::find_if(node.items, [&](const Item& other) {
      return other.number == number && other.place == source.address.place && other.token == 0 &&
             other.state == MessageState::deferred &&
             (session == nullptr || other.letter.session == session->id);
    });
    if (item == node.items.end() || std::ranges::count(found, &*item) > 0) continue;
    if (has_expired(*item)) {
      expire(node, *item);  // DEF-11
    } else {
      found.push_back(&*item);
    }
  }
  if (found.size() < operation.numbers.size()) return {Error::message_not_found};  // DEF-5, DEF-6
  Reply reply;
  Label label = operation.label;
  for (Item* item : found) reply.messages.push_back(deliver(node, *item, operation, label++));
  return reply;
}

Reply NaiveBroker::peek(const Operation& operation) {
  const Handle source = source_of(operation);
  if (const Error error = check_source(operation, source); error != Error::none) return {error};
  Node& node = *find(source.address.path);
  touch(node);
  const Session* session = session_of(source);
  Reply reply;
  for (const Item& item : node.items) {
    if (item.place != source.address.place || item.number < operation.numbers[0]) continue;
    if (session != nullptr && item.letter.session != session->id) continue;
    reply.messages.push_back({source.address, item.number, item.letter, item.state, item.failures});
  }
  std::ranges::sort(reply.messages, {}, &SeenMessage::number);
  reply.messages.resize(std::min({reply.messages.size(), operation.count, std::size_t{250}}));  // PEEK-3
  if (!reply.messages.empty()) handles[operation.label] = {source.address};
  return reply;
}

/// TTL-4, DLQ-2
bool NaiveBroker::has_expired(const Item& item) const {
  return item.place == Place::main && now - item.letter.enqueued >= item.letter.time_to_live;
}

void NaiveBroker::expire(Node& node, Item& item) {
  if (!node.options.dead_lettering_on_message_expiration) return erase(node, item);
  dead_letter(node, item, "TTLExpiredException");
}

/// TTL-8
void NaiveBroker::expire_session(Node& node, const std::string& id) {
  for (auto next = node.items.begin(); next != node.items.end();) {
    Item& item = *next++;
    if (item.is_waiting_in(Place::main) && item.letter.session == id) expire(node, item);
  }
}

bool NaiveBroker::expire_session_if_due(Node& node, const std::string& id) {
  const bool is_due = std::ranges::any_of(node.items, [&](const Item& item) {
    return item.is_waiting_in(Place::main) && item.letter.session == id && has_expired(item);
  });
  if (is_due) expire_session(node, id);
  return is_due;
}

/// SEQ-3, DC-4, DEF-9
void NaiveBroker::dead_letter(Node& node, Item& item, std::string_view reason, std::string description) {
  item.place = item.place == Place::main ? Place::dead_letters : Place::transfer_dead_letters;
  item.state = MessageState::active;
  item.token = item.session_token = 0;
  item.locked_until = never;
  item.letter.reason = reason;
  item.letter.description = std::move(description);
  retry_forwards_to(node.root);
  announce(node, item);
}

void NaiveBroker::erase(Node& node, const Item& item) {
  node.items.remove_if([&](const Item& other) { return &other == &item; });
  retry_forwards_to(node.root);
}

/// Ends locks that go together: one, or all of a session.
void NaiveBroker::unlock(Node& node, const std::vector<Item*>& items, bool counts) {
  std::optional<std::string> expired_session;
  for (Item* item : items) {
    const bool is_in_session = item->session_token != 0;
    item->token = item->session_token = 0;
    item->locked_until = never;
    const bool is_counted = counts && item->place == Place::main;  // DC-8
    if (is_counted) ++item->failures;
    if (has_expired(*item) && item->state == MessageState::active) {  // TTL-6, TTL-7, DEF-10
      if (is_in_session) expired_session = item->letter.session;
      expire(node, *item);
    } else if (is_counted && item->failures >= node.options.max_delivery_count) {
      dead_letter(node, *item, "MaxDeliveryCountExceeded");  // DC-6
    }
  }
  if (expired_session) expire_session(node, *expired_session);
}

/// SESS-13, SESS-14
void NaiveBroker::unlock(Node& node, Session& session, bool counts) {
  std::vector<Item*> unsettled;
  for (Item& item : node.items) {
    if (item.session_token == session.token) unsettled.push_back(&item);
  }
  session.token = 0;
  session.locked_until = never;
  unlock(node, unsettled, counts);
}

/// Drops all locks (LOCK-13), or lets those expire whose time has come (LOCK-3).
void NaiveBroker::end_locks(Node& node, bool all) {
  for (Session& session : node.sessions) {
    if (session.token != 0 && (all || session.locked_until <= now)) unlock(node, session, !all);
  }
  for (auto next = node.items.begin(); next != node.items.end();) {
    Item& item = *next++;
    if (item.token != 0 && (all || item.locked_until <= now)) unlock(node, {&item}, !all);
  }
}

Error NaiveBroker::check_settlement(const Operation& operation) {
  const Handle& handle = handles.at(operation.delivery);
  if (handle.token == 0) return Error::invalid_operation;  // LOCK-5
  if (const Error error = check_access(operation, Right::listen, handle.address); error != Error::none) {
    return error;
  }
  if (handle.session_token != 0 && session_of(handle) == nullptr) return Error::session_lock_lost;  // SESS-12
  if (item_of(handle) == nullptr) return Error::message_lock_lost;                                  // LOCK-10
  if (operation.verb == Verb::renew && handle.session_token != 0) return Error::invalid_operation;  // SESS-9
  if (operation.verb != Verb::dead_letter) return Error::none;
  if (handle.address.place != Place::main) return Error::invalid_operation;          // DLQ-4
  return operation.text.value_or("").size() > 4096 ? Error::argument : Error::none;  // DLQ-5
}

Reply NaiveBroker::settle(const Operation& operation) {
  if (const Error error = check_settlement(operation); error != Error::none) return {error};
  const Handle& handle = handles.at(operation.delivery);
  Node& node = *find(handle.address.path);
  Item& item = *item_of(handle);
  if (operation.verb == Verb::renew) {
    item.locked_until = now + node.options.lock_duration;
    return {.facts = {{"locked until", item.locked_until.time_since_epoch().count()}}};
  }
  for (const auto& [name, value] : operation.modified) item.letter.properties[name] = value;  // LOCK-8
  if (operation.verb == Verb::defer) item.state = MessageState::deferred;
  if (operation.verb == Verb::complete) {
    erase(node, item);
  } else if (operation.verb == Verb::dead_letter) {
    dead_letter(node, item, operation.text.value_or(""), operation.text.value_or(""));
  } else {
    unlock(node, {&item}, operation.verb != Verb::release);  // DC-2, DC-3, DC-5
  }
  return {};
}

Reply NaiveBroker::accept_session(const Operation& operation) {
  if (const Error error = check_source(operation, {operation.address}); error != Error::none) return {error};
  Node& node = *find(operation.address.path);
  touch(node);
  std::optional<std::string> id = operation.text;
  while (
      !id) {  // SESS-7. Choice: the oldest first message, as numbers of different partitions do not compare
    const auto sessions = free_sessions(node);
    if (sessions.empty()) return {Error::service_timeout};
    const auto age = [](const auto& entry) {
      return std::pair(entry.second->letter.enqueued, entry.second->number);
    };
    const std::string& oldest = std::ranges::min_element(sessions, {}, age)->first;
    if (!expire_session_if_due(node, oldest)) id = oldest;
  }
  if (std::ranges::count(node.sessions, *id, &Session::id) == 0) node.sessions.push_back({*id});
  Session& session = *std::ranges::find(node.sessions, *id, &Session::id);
  if (session.token != 0) return {Error::session_cannot_be_locked};
  session.token = ++tokens_;
  session.locked_until = now + node.options.lock_duration;
  handles[operation.label] = {operation.address, 0, session.token, stable_hash(*id) % partitions_of(node),
                              true};
  return {.facts = {{*id, session.locked_until.time_since_epoch().count()}}};
}

Error NaiveBroker::check_session(const Operation& operation) {
  const Handle& handle = handles.at(operation.session);
  if (const Error error = check_access(operation, Right::listen, handle.address); error != Error::none) {
    return error;
  }
  if (session_of(handle) == nullptr) return Error::session_lock_lost;  // SESS-12
  const Bytes limit = options_.tier == Tier::standard ? 256_KB : 100_MB;
  if (operation.size > limit) return Error::message_size_exceeded;  // SESS-16
  const bool grows =
      operation.size > session_of(handle)->state_size;  // Choice: a full entity refuses only growth
  return grows && is_full(root_of(*find(handle.address.path)), handle.partition) ? Error::quota_exceeded
                                                                                 : Error::none;
}

void NaiveBroker::write_state(const Operation& operation) {
  const Handle& handle = handles.at(operation.session);
  Session& session = *session_of(handle);
  if (operation.size < session.state_size) retry_forwards_to(find(handle.address.path)->root);
  session.state = operation.text;
  session.state_size = operation.size;
}

Reply NaiveBroker::use_session(const Operation& operation) {
  const Handle& handle = handles.at(operation.session);
  Node* node = find(handle.address.path);
  Session* session = session_of(handle);
  if (operation.verb == Verb::close) {
    if (session != nullptr) unlock(*node, *session, false);
    return {};
  }
  if (const Error error = check_session(operation); error != Error::none) return {error};
  if (operation.verb == Verb::renew_session) {
    session->locked_until = now + node->options.lock_duration;  // SESS-11
    return {.facts = {{"locked until", session->locked_until.time_since_epoch().count()}}};
  }
  if (operation.verb == Verb::set_state) {
    write_state(operation);
    return {};
  }
  return session->state ? Reply{.facts = {{*session->state, session->state_size.count}}} : Reply{};
}

}  // namespace brokersim::reference
