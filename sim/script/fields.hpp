#pragma once

#include <span>
#include <string>
#include <string_view>

#include "models/broker/sessions.hpp"

namespace brokersim::script {

/// One thing that a step was given: a message, a sequence number, a lock, a session or its state.
struct Answer {
  Delivery delivery;  ///< its entity and `locked_until` stand for a session's too
  SequenceNumber sequence_number = SequenceNumber::none;
  Source source;
  std::string session_id;
  SessionState state;
  Time time;
};

/// What a step's answers are.
enum class Subject : std::uint8_t { none, message, number, lock, session, state };

enum class FieldType : std::uint8_t { text, integer, time, size, state };

/// Something that `expect` can say of an answer. Its value is null where the answer lacks it.
struct Field {
  std::string_view name;
  FieldType type = FieldType::text;
  std::function<Value(const Answer&)> read;
};

std::span<const Field> fields_of(Subject subject);

/// The value as a script writes it.
std::string show(const Value& value, FieldType type = FieldType::text);

}  // namespace brokersim::script
