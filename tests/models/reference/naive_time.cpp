#include <algorithm>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {

/// IDLE-1 to IDLE-5
Time NaiveBroker::idle_deadline(const Node& node) {
  if (node.options.auto_delete_on_idle == forever) return never;
  for (const Address& address : waiting) {
    const Node* other = find(address.path);
    if (other != nullptr && (other == &node || other->root == node.path)) return never;
  }
  if (std::ranges::count(node.items, MessageState::scheduled, &Item::state) > 0) return never;
  return later(node.last_activity, node.options.auto_delete_on_idle);
}

Time NaiveBroker::deadline_of(const Item& item) const {
  if (item.token != 0) return item.locked_until;
  if (item.state == MessageState::scheduled) return item.letter.scheduled;
  const bool expires = options_.assumptions.expiry == Expiry::eager && item.place == Place::main &&
                       item.state == MessageState::active;
  return expires ? later(item.letter.enqueued, item.letter.time_to_live) : never;
}

Time NaiveBroker::next_deadline() {
  Time next = never;
  for (const Node& node : nodes) {
    next = std::min(next, idle_deadline(node));
    for (const Item& item : node.items) next = std::min(next, deadline_of(item));
    for (const Session& session : node.sessions) next = std::min(next, session.locked_until);
  }
  return next;
}

std::vector<NaiveBroker::Node*> NaiveBroker::by_path() {
  std::vector<Node*> sorted;
  for (Node& node : nodes) sorted.push_back(&node);
  std::ranges::sort(sorted, {}, &Node::path);
  return sorted;
}

/// Choice: at one instant entities go in the order they were first named, which the core's driver makes
/// alphabetical. Eager expiry follows, and forwarding comes last.
void NaiveBroker::run_until(Time time) {
  for (Time next = next_deadline(); next <= time; next = next_deadline()) {
    now = next;
    std::vector<std::string> paths;
    for (const Node* node : by_path()) paths.push_back(node->path);
    for (const std::string& path : paths) {
      if (Node* node = find(path)) apply_deadlines(*node);
    }
    for (Node* node : by_path()) expire_eagerly(*node);
    finish_forwarding();
  }
  now = time;
}

void NaiveBroker::apply_deadlines(Node& node) {
  end_locks(node, false);
  std::map<Number, Item*> due;  // SCH-3
  for (Item& item : node.items) {
    if (item.state == MessageState::scheduled && item.letter.scheduled <= now) due[item.number] = &item;
  }
  for (const auto& [number, item] : due) {
    Letter letter = item->letter;
    const std::size_t partition = item->partition;
    erase(node, *item);
    touch(node);
    letter.first_number = 0;  // SCH-2
    publish(node, letter, partition);
  }
  if (idle_deadline(node) <= now) remove(node);
}

void NaiveBroker::expire_eagerly(Node& node) {
  while (true) {
    const auto item =
        std::ranges::find_if(node.items, [&](const Item& other) { return deadline_of(other) <= now; });
    if (item == node.items.end()) return;
    if (node.options.requires_session) {
      expire_session(node, std::string(item->letter.session));
    } else {
      expire(node, *item);
    }
  }
}

}  // namespace brokersim::reference
