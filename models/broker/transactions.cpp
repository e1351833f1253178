// Transactions and send-via. Each operation is checked when it joins and again at the commit, which then
// cannot fail half way.
#include <algorithm>

#include "models/base/overloaded.hpp"
#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

constexpr Duration transaction_timeout = 2min;            // TX-4
constexpr std::ptrdiff_t messages_per_transaction = 100;  // TX-4
constexpr Refusal via_is_gone{Error::messaging_entity_not_found, "the transaction's entity is gone (ENT-11)"};
constexpr Refusal other_partition{Error::invalid_operation,
                                  "a transaction covers one partition, so its sends need its key (TX-6)"};

EntityId entity_in(const Transaction::Operation& operation) {
  return std::visit(Overloaded{[](const Transaction::Send& send) { return send.to; },
                               [](const Transaction::SetState& set) { return set.session.entity; },
                               [](const auto& locked) { return locked.delivery.entity; }},
                    operation);
}

/// The partition of `via` that the operation uses, if it has a key.
std::optional<std::uint8_t> partition_in(const Transaction::Operation& operation, const Entity& via) {
  using Found = std::optional<std::uint8_t>;
  if (!via.is_partitioned()) return 0;
  return std::visit(
      Overloaded{[&](const Transaction::Send& send) {
                   const std::string key = partition_key_of(via, send.message);
                   return key.empty() ? Found() : partition_for(key, via.partitions.size());
                 },
                 [](const Transaction::SetState& set) {
                   return Found(set.session.session_lock.lock->session->partition);
                 },
                 [](const auto& locked) { return Found(locked.delivery.message().stamp.partition); }},
      operation);
}

bool settles(const Transaction::Operation& operation, const Delivery& delivery) {
  const auto* settle = std::get_if<Transaction::Settle>(&operation);
  return settle != nullptr && settle->delivery.lock.serial == delivery.lock.serial;
}

}  // namespace

Refusal Broker::check(const Transaction& transaction, const Transaction::Operation& operation,
                      const Caller& caller) {
  if (later(transaction.started, transaction_timeout) <= now()) {
    return {Error::invalid_operation, "the transaction has timed out (TX-4)"};
  }
  const auto check_sending = [&](const Transaction::Send& send) -> Refusal {
    const Entity& target = entity_of(send.to);
    if (transaction.via == EntityId::none || target.top == entity_of(transaction.via).top || !target.root) {
      return check_send(target, send.message, caller).refusal;
    }
    // The destination's status and quota count only at the transfer (TX-9, TX-10).
    if (const Refusal refusal = check_access(target, Right::send, caller)) return refusal;
    return check_message(target, send.message);
  };
  return std::visit(
      Overloaded{
          check_sending,
          [&](const Transaction::Settle& s) { return check_settlement(s.delivery, s.settlement, caller); },
          [&](const Transaction::Renew& renew) { return check_renewal(renew.delivery, caller); },
          [&](const Transaction::SetState& set) { return check_state(set.session, set.state, caller); }},
      operation);
}

Refusal Broker::enlist(Transaction& transaction, Transaction::Operation operation, const Caller& caller) {
  if (options_.tier == Tier::basic)
    return {Error::invalid_operation, "the basic tier has no transactions (ENT-1)"};
  if (!transaction.operations.empty() && !entity_of(transaction.via).root) return via_is_gone;
  if (const Refusal refusal = check(transaction, operation, caller)) return refusal;

  const Entity& entity = entity_of(entity_in(operation));
  const Entity& via = *(transaction.via == EntityId::none ? entity : entity_of(transaction.via)).top;
  const bool is_send = std::holds_alternative<Transaction::Send>(operation);
  if (entity.top != &via && !(is_send && transaction.cross_entity)) {
    return {Error::invalid_operation,
            "a transaction covers one entity, and only sends go via it (TX-6, TX-8)"};
  }
  const auto partition = partition_in(operation, via);
  if (!partition || partition != transaction.partition.value_or(*partition)) return other_partition;
  const auto& earlier = transaction.operations;
  const auto is_sending = [](const Transaction::Operation& other) {
    return std::holds_alternative<Transaction::Send>(other);
  };
  if (is_send && std::ranges::count_if(earlier, is_sending) >= messages_per_transaction) {
    return {Error::quota_exceeded, "a transaction holds at most 100 messages (TX-4)"};
  }
  const auto* settle = std::get_if<Transaction::Settle>(&operation);
  if (settle != nullptr && std::ranges::any_of(earlier, [&](const Transaction::Operation& o) {
        return settles(o, settle->delivery);
      })) {
    return {Error::invalid_operation, "the transaction settles this message already"};
  }
  transaction.via = via.id;
  transaction.partition = partition;
  transaction.started = std::min(transaction.started, now());
  transaction.operations.push_back(std::move(operation));
  return {};
}

// TX-2, TX-5
Refusal Broker::commit(const Transaction& transaction, const Caller& caller) {
  if (transaction.operations.empty()) return {};
  const Entity& via = entity_of(transaction.via);
  if (!via.root) return via_is_gone;
  for (const Transaction::Operation& operation : transaction.operations) {
    if (const Refusal refusal = check(transaction, operation, caller)) return refusal;
    // The entity may have been deleted and made again.
    if (partition_in(operation, via) != transaction.partition) return other_partition;
  }
  for (const Transaction::Operation& operation : transaction.operations) {
    // A renewal after the same message's settlement is the only one that can be refused now, and is moot.
    std::visit(
        Overloaded{
            [&](const Transaction::Send& send) { apply(transaction, send, caller); },
            [&](const Transaction::Settle& s) { std::ignore = settle(s.delivery, s.settlement, caller); },
            [&](const Transaction::Renew& r) { std::ignore = renew(r.delivery, caller); },
            [&](const Transaction::SetState& set) { write_state(set.session, set.state, caller); }},
        operation);
  }
  return {};
}

void Broker::apply(const Transaction& transaction, const Transaction::Send& send, const Caller& caller) {
  Entity& target = entity_of(send.to);
  Entity& via = entity_of(transaction.via);
  const MessageRef message = admit(target, send.message, caller);
  if (target.top == &via) {
    accept(target, *message, *transaction.partition, Route::send);
    return;
  }
  Entity& transfers = sub_queue(via, Role::transfer_queue);  // TX-7
  message->stamp = {.enqueued_time = now(),
                    .arrival = ++arrivals_,
                    .destination = target.id,
                    .partition = *transaction.partition};
  touch(via);
  enqueue(transfers, *message, take_number(transfers, 0), Route::send);
}

}  // namespace brokersim
