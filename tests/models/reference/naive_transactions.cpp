#include <algorithm>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {

NaiveBroker::Node& NaiveBroker::root_used_by(const Operation& operation) {
  const Label label = std::max(operation.delivery, operation.session);
  return root_of(*find(label != 0 ? handles.at(label).address.path : operation.address.path));
}

/// TX-6
std::optional<std::size_t> NaiveBroker::partition_used_by(const Operation& operation, const Node& via) {
  if (partitions_of(via) == 1) return 0;
  if (operation.verb != Verb::send)
    return handles.at(std::max(operation.delivery, operation.session)).partition;
  const std::string key = key_of(via, operation.letters[0]);
  return key.empty() ? std::nullopt : std::optional(stable_hash(key) % partitions_of(via));
}

Error NaiveBroker::check_part(const Transaction& transaction, const Operation& operation) {
  if (transaction.started != never && now >= transaction.started + 2min)
    return Error::invalid_operation;  // TX-4
  if (operation.verb == Verb::set_state) return check_session(operation);
  if (operation.verb != Verb::send) return check_settlement(operation);
  const Node* target = find(operation.address.path);
  const bool is_transfer = !transaction.via.empty() && target != nullptr && target->path != transaction.via &&
                           target->role != Role::subscription && operation.address.place == Place::main;
  if (!is_transfer) return check_send(operation);
  if (!may(operation, Right::send, target->path)) return Error::unauthorized_access;
  return check_letter(*target, operation.letters[0]);  // TX-9
}

Error NaiveBroker::enlist(const Operation& operation) {
  Transaction& transaction =
      transactions.try_emplace(operation.transaction, operation.cross_entity).first->second;
  const Node* via = find(transaction.via);
  if (!transaction.via.empty() && (via == nullptr || via->role == Role::subscription))
    return Error::messaging_entity_not_found;
  if (const Error error = check_part(transaction, operation); error != Error::none) return error;
  const Node& root = root_used_by(operation);
  if (via == nullptr) via = &root;
  if (via != &root && !(operation.verb == Verb::send && transaction.cross_entity))
    return Error::invalid_operation;  // TX-6, TX-8
  const auto partition = partition_used_by(operation, *via);
  if (!partition || (transaction.partition && transaction.partition != partition))
    return Error::invalid_operation;
  if (operation.verb == Verb::send &&
      std::ranges::count(transaction.operations, Verb::send, &Operation::verb) == 100) {
    return Error::quota_exceeded;  // TX-4
  }
  const auto settles = [&](const Operation& other) {
    return other.delivery != 0 && other.delivery == operation.delivery && other.verb != Verb::renew;
  };
  if (settles(operation) && std::ranges::any_of(transaction.operations, settles))
    return Error::invalid_operation;
  transaction.via = via->path;
  transaction.partition = partition;
  transaction.started = std::min(transaction.started, now);
  transaction.operations.push_back(operation);
  return Error::none;
}

/// TX-2, TX-5. Choice: every part is checked against the state before the commit.
Error NaiveBroker::commit(const Operation& operation) {
  Transaction transaction = std::move(transactions.extract(operation.transaction).mapped());
  if (transaction.operations.empty()) return Error::none;
  const Node* via = find(transaction.via);
  if (via == nullptr || via->role == Role::subscription) return Error::messaging_entity_not_found;
  for (Operation& part : transaction.operations) {
    part.grants = operation.grants;
    if (const Error error = check_part(transaction, part); error != Error::none) return error;
    if (partition_used_by(part, *via) != transaction.partition) return Error::invalid_operation;
  }
  for (const Operation& part : transaction.operations) apply_part(transaction, part);
  return Error::none;
}

void NaiveBroker::apply_part(const Transaction& transaction, const Operation& operation) {
  if (operation.verb == Verb::set_state) return write_state(operation);
  if (operation.verb != Verb::send) return static_cast<void>(settle(operation));
  Node& via = *find(transaction.via);
  Letter letter = operation.letters[0];
  letter.size += options_.assumptions.message_overhead;
  if (operation.address.path == via.path)
    return static_cast<void>(accept(via, letter, *transaction.partition));
  letter.enqueued = now;
  touch(via);
  announce(via, via.items.emplace_back(Item{.letter = letter,
                                            .number = ++via.transfers,
                                            .partition = *transaction.partition,
                                            .place = Place::transfers,
                                            .arrival = ++arrivals_,
                                            .destination = operation.address.path}));  // TX-7
}

}  // namespace brokersim::reference
