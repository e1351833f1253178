#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/workload/distribution.hpp"

namespace brokersim {

/// The fields that a producer or a handler gives to the messages it sends. The others stay as they are.
struct MessageFields {
  /// Application properties and headers, set in this order, before the fields below.
  std::vector<std::pair<PropertyName, ValueSource>> properties;
  std::optional<ValueSource> message_id;
  std::optional<ValueSource> session_id;  ///< a constant `false` omits it
  std::optional<Distribution> size;
  std::optional<Distribution> time_to_live;
  std::optional<Distribution> delay;  ///< schedules the message
};

/// Writes `MessageFields` on messages, with a random stream for each field.
class MessageWriter {
 public:
  MessageWriter(const MessageFields& fields, Seed seed, const std::string& owner);

  /// Writes a session id that depends on no other field, so that its category is known to the others.
  void write_plain_session_id(Message& message, const sql::Scope& scope);
  /// Writes the rest.
  void write(Message& message, const sql::Scope& scope);

 private:
  void write_session_id(Message& message, const sql::Scope& scope);

  const MessageFields& fields_;
  std::vector<Random> properties_;
  Random message_id_, session_id_, size_, time_to_live_, delay_;
};

}  // namespace brokersim
