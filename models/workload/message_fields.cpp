#include "models/workload/message_fields.hpp"

#include "models/base/text.hpp"

namespace brokersim {
namespace {

/// Ids and headers are text. Null and `false` leave them out.
std::string as_text(Value value) {
  if (auto* text = std::get_if<std::string>(&value)) return std::move(*text);
  return value == Value() || value == Value(false) ? "" : to_string(value);
}

bool is_computed(const ValueSource& field) { return std::holds_alternative<Formula>(field.source); }

}  // namespace

MessageWriter::MessageWriter(const MessageFields& fields, Seed seed, const std::string& owner)
    : fields_(fields),
      message_id_(seed, owner, "message_id"),
      session_id_(seed, owner, "session_id"),
      size_(seed, owner, "size"),
      time_to_live_(seed, owner, "time_to_live"),
      delay_(seed, owner, "delay") {
  for (const auto& [name, source] : fields.properties) {
    properties_.emplace_back(seed, owner,
                             (name.is_header() ? "header " : "property ") + folded(name.spelling()));
  }
}

void MessageWriter::write_session_id(Message& message, const sql::Scope& scope) {
  message.session_id = as_text(fields_.session_id->draw(session_id_, scope));
}

void MessageWriter::write_plain_session_id(Message& message, const sql::Scope& scope) {
  if (fields_.session_id && !is_computed(*fields_.session_id)) write_session_id(message, scope);
}

void MessageWriter::write(Message& message, const sql::Scope& scope) {
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    const auto& [name, source] = fields_.properties[i];
    Value value = source.draw(properties_[i], scope);
    if (!name.is_header()) {
      message.properties.set(name, std::move(value));
    } else if (std::string text = as_text(std::move(value)); text.empty()) {
      message.properties.remove(name);
    } else {
      message.properties.set(name, std::move(text));
    }
  }
  if (fields_.message_id) message.message_id = as_text(fields_.message_id->draw(message_id_, scope));
  if (fields_.session_id && is_computed(*fields_.session_id)) write_session_id(message, scope);
  if (fields_.size) message.size = fields_.size->bytes(size_, &scope);
  if (fields_.time_to_live) message.time_to_live = fields_.time_to_live->duration(time_to_live_, &scope);
  if (fields_.delay)
    message.scheduled_enqueue_time = later(scope.now, fields_.delay->duration(delay_, &scope));
}

}  // namespace brokersim
