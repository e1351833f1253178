#pragma once

#include "models/broker/broker.hpp"

namespace brokersim {

/// A batch joins a transaction whole or not at all (SEND-4).
inline Refusal enlist_batch(Broker& broker, Transaction& transaction, EntityId to,
                            std::span<const Message> messages, const Caller& caller) {
  Transaction tried = transaction;
  for (const Message& message : messages) {
    if (const Refusal refusal = broker.enlist(tried, Transaction::Send{to, message}, caller)) return refusal;
  }
  transaction = std::move(tried);
  return {};
}

}  // namespace brokersim
