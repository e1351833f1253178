// Choice: a source gets one turn for each message that reaches it, first come, first served. One that was
// held up takes turn after turn until it is empty or held up again.
#include <algorithm>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {

bool NaiveBroker::forwards(const Node& node, Place place) {
  return place == Place::transfers || !destination_of(node, {.place = place}).empty();
}

std::string NaiveBroker::destination_of(const Node& node, const Item& item) {
  if (item.place == Place::main) return node.options.forward_to;
  if (item.place == Place::dead_letters) return node.options.forward_dead_lettered_messages_to;
  return item.place == Place::transfers ? item.destination : "";
}

void NaiveBroker::announce(const Node& node, const Item& item) {
  if (forwards(node, item.place)) due_forwards_.push_back({node.path, item.place});
}

void NaiveBroker::drain(const Address& source) {
  draining_.erase(source);
  const Node* node = find(source.path);
  if (node == nullptr || !forwards(*node, source.place)) return;
  if (std::ranges::none_of(node->items, [&](const Item& item) { return item.is_waiting_in(source.place); }))
    return;
  draining_.insert(source);
  due_forwards_.push_back(source);
}

void NaiveBroker::retry_forwards_to(const std::string& path) {
  for (const Address& source : std::exchange(held_up_by_[path], {})) drain(source);
}

/// FWD-5, FWD-13
void NaiveBroker::reopen(Node& node) {
  for (Item& item : node.items) item.is_stuck = false;
  drain({node.path, Place::main});
  retry_forwards_to(node.path);
  drain({node.path, Place::dead_letters});
  drain({node.path, Place::transfers});
}

void NaiveBroker::finish_forwarding() {
  for (; !due_forwards_.empty(); due_forwards_.pop_front()) {
    const Address source = due_forwards_.front();
    Node* node = find(source.path);
    if (node == nullptr || !forwards(*node, source.place)) continue;
    if (source.place != Place::transfers && refuses(*node, EntityStatus::receive_disabled))
      continue;  // STAT-6
    Item* item = next_item(*node, source.place);
    if (item == nullptr) continue;
    const std::string destination = destination_of(*node, *item);
    if (forward(*node, *item)) {
      if (draining_.contains(source)) drain(source);
    } else if (std::ranges::count(held_up_by_[destination], source) == 0) {
      held_up_by_[destination].push_back(source);
    }
  }
}

/// FWD-6 to FWD-23, TX-9. False if the message has to wait.
bool NaiveBroker::forward(Node& node, Item& item) {
  const bool is_dead_letter = item.place == Place::dead_letters;
  Node* target = find(destination_of(node, item));
  std::string_view reason;
  if (target == nullptr || target->role == Role::subscription) {
    if (is_dead_letter) return false;  // FWD-22
    reason = "MessagingEntityNotFound";
  } else if (item.letter.hops >= options_.assumptions.max_hops) {
    reason = "MaxTransferHopCountExceeded";
  } else if (refuses(*target, EntityStatus::send_disabled) && !is_dead_letter) {
    reason = "MessagingEntityDisabled";
  } else if (item.letter.size > message_limit(*target)) {
    reason = "MessageSizeExceeded";  // Choice
  } else if (const Error error = check_arrival(*target, item.letter); error != Error::none) {
    if (error == Error::general_error || (error == Error::quota_exceeded && is_dead_letter)) return false;
    reason = error == Error::quota_exceeded ? "QuotaExceeded" : "Session ID is null";
  }
  if (reason.empty()) {
    Letter letter = item.letter;
    ++letter.hops;
    if (is_dead_letter) letter.source = node.path;  // FWD-20
    erase(node, item);
    accept(*target, letter, *choose_partition(*target, letter));
  } else if (is_dead_letter) {
    item.is_stuck = true;  // FWD-23. Choice: so is any dead letter that its destination can never take
  } else {
    dead_letter(node, item, reason);
  }
  return true;
}

/// Whether messages lie in a source that has no excuse to keep them, however the turns fell.
bool NaiveBroker::is_overdue(Node& node, Place place) {
  if (!forwards(node, place) || (place != Place::transfers && refuses(node, EntityStatus::receive_disabled)))
    return false;
  bool has_messages = false;
  for (const Item& item : node.items) {
    if (!is_available(node, item, place)) continue;
    has_messages = true;
    const Node* target = find(destination_of(node, item));
    if (target == nullptr || target->role == Role::subscription) {
      if (place == Place::dead_letters) return false;
      continue;
    }
    for (std::size_t partition = 0; partition < partitions_of(*target); ++partition) {
      if (target->is_down[partition] || (place == Place::dead_letters && is_full(*target, partition)))
        return false;
    }
  }
  return has_messages;
}

}  // namespace brokersim::reference
