#include "models/sql/system_properties.hpp"

#include <array>

#include "models/sql/convert.hpp"

namespace brokersim::sql {
namespace {

Datum unless_empty(std::string_view text) { return text.empty() ? Datum() : Datum(text); }
Datum unless_zero(std::uint64_t count) {
  return count == 0 ? Datum() : Datum(static_cast<std::int64_t>(count));
}

template <class T>
bool assign(T& field, const Value& value, const T& cleared) {
  const std::optional<T> typed = std::holds_alternative<Null>(value) ? cleared : convert<T>(value);
  if (typed) field = *typed;
  return typed.has_value();
}

template <Header header>
Datum read_header(const Scope& scope, Texts& texts) {
  const Value* value = scope.message.properties.find(header);
  if (value == nullptr || std::holds_alternative<Null>(*value)) return Null{};
  // A header is text, even where a scenario gave it a number.
  return std::holds_alternative<std::string>(*value) ? view_of(*value) : texts.keep(to_string(*value));
}

template <Header header>
bool write_header(Message& message, const Value& value) {
  if (std::holds_alternative<Null>(value)) return message.properties.remove(header), true;
  const std::optional<std::string> text = convert<std::string>(value);
  if (text) message.properties.set(header, *text);
  return text.has_value();
}

template <Header header>
constexpr SystemProperty from_header(std::string_view name) {
  return {name, read_header<header>, write_header<header>};
}

constexpr SystemProperty in_scenarios(std::string_view name, Datum (*read)(const Scope&, Texts&)) {
  return {name, read, nullptr, Dialect::scenario};
}

Datum read_message_id(const Scope& scope, Texts& texts) {
  const Message& message = scope.message;
  return message.message_id.empty() ? texts.keep(message.id()) : std::string_view(message.message_id);
}

bool write_time_to_live(Message& message, const Value& value) {
  Duration time_to_live{};
  if (!assign(time_to_live, value, forever) || time_to_live <= 0s) return false;  // TTL-3
  message.time_to_live = time_to_live;
  return true;
}

Datum read_scheduled_time(const Scope& scope, Texts& /*unused*/) {
  const Time time = scope.message.scheduled_enqueue_time;
  return time == never ? Datum() : Datum(time);
}

Datum read_category(const Scope& scope, Texts& /*unused*/) {
  const auto& category = scope.message.origin.category;
  return category ? Datum(std::string_view(category->name)) : Datum();
}

constexpr auto table = std::to_array<SystemProperty>({
    {"sys.MessageId", read_message_id,
     [](Message& message, const Value& value) { return assign(message.message_id, value, {}); }},
    {"sys.SessionId", [](const Scope& scope, Texts&) { return unless_empty(scope.message.session_id); },
     [](Message& message, const Value& value) { return assign(message.session_id, value, {}); }},
    from_header<Header::correlation_id>("sys.CorrelationId"),
    from_header<Header::subject>("sys.Label"),
    from_header<Header::subject>("sys.Subject"),
    from_header<Header::to>("sys.To"),
    from_header<Header::reply_to>("sys.ReplyTo"),
    from_header<Header::reply_to_session_id>("sys.ReplyToSessionId"),
    from_header<Header::content_type>("sys.ContentType"),
    from_header<Header::partition_key>("sys.PartitionKey"),
    {"sys.TimeToLive", [](const Scope& scope, Texts&) { return Datum(scope.message.time_to_live); },
     write_time_to_live},
    {"sys.ScheduledEnqueueTimeUtc", read_scheduled_time,
     [](Message& message, const Value& value) {
       return assign(message.scheduled_enqueue_time, value, never);
     }},
    {"sys.EnqueuedTimeUtc",
     [](const Scope& scope, Texts&) { return Datum(scope.message.stamp.enqueued_time); }},
    {"sys.ExpiresAtUtc", [](const Scope& scope, Texts&) { return Datum(scope.message.expires_at()); }},
    {"sys.SequenceNumber",
     [](const Scope& scope, Texts&) { return unless_zero(value_of(scope.sequence_number)); }},
    {"sys.DeliveryCount", [](const Scope& scope, Texts&) { return Datum(scope.delivery_count); }},
    {"sys.Size", [](const Scope& scope, Texts&) { return Datum(scope.message.size.count); }},
    in_scenarios("sys.DeadLetterReason", read_header<Header::dead_letter_reason>),
    in_scenarios("sim.category", read_category),
    in_scenarios("sim.index",
                 [](const Scope& scope, Texts&) { return unless_zero(scope.message.origin.index); }),
    in_scenarios("sim.number",
                 [](const Scope& scope, Texts&) { return unless_zero(scope.message.origin.number); }),
    in_scenarios(
        "sim.attempt",
        [](const Scope& scope, Texts&) { return unless_zero(static_cast<std::uint64_t>(scope.attempt)); }),
    in_scenarios("sim.time", [](const Scope& scope, Texts&) { return Datum(seconds(scope.now)); }),
});

}  // namespace

std::span<const SystemProperty> system_properties() { return table; }

}  // namespace brokersim::sql
