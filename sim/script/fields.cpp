#include "sim/script/fields.hpp"

#include <array>

namespace brokersim::script {
namespace {

using Fields = std::vector<Field>;
using enum FieldType;

Value text_or_null(std::string_view given) { return given.empty() ? Value() : std::string(given); }
Value since_start(Time moment) { return moment.time_since_epoch(); }
Value number(SequenceNumber given) { return static_cast<std::int64_t>(given); }

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Fields number_fields() {
  return {{"sequence_number", integer, [](const Answer& a) { return number(a.sequence_number); }},
          {"partition", integer,
           [](const Answer& a) { return static_cast<std::int64_t>(partition_of(a.sequence_number)); }}};
}

Fields lock_fields() {
  return {{"locked_until", time, [](const Answer& a) { return since_start(a.delivery.locked_until); }},
          {"locked_for", time, [](const Answer& a) {
             return a.delivery.locked_until == never ? forever : a.delivery.locked_until - a.time;
           }}};
}

Fields message_fields() {
  Fields fields;
  const auto add = [&](std::string_view name, FieldType type, std::function<Value(const Message&)> read) {
    fields.push_back({name, type, [read](const Answer& answer) { return read(answer.delivery.message()); }});
  };
  add("message_id", text, [](const Message& m) { return m.id(); });
  add("session_id", text, [](const Message& m) { return text_or_null(m.session_id); });
  add("size", size, [](const Message& m) { return m.size.count; });
  add("time_to_live", time, [](const Message& m) { return m.time_to_live; });
  add("enqueued_time", time, [](const Message& m) { return since_start(m.stamp.enqueued_time); });
  add("expires_at", time, [](const Message& m) { return since_start(m.expires_at()); });
  add("scheduled_enqueue_time", time, [](const Message& m) { return since_start(m.scheduled_enqueue_time); });
  add("enqueued_sequence_number", integer,
      [](const Message& m) { return number(m.stamp.enqueued_sequence_number); });
  add("hops", integer, [](const Message& m) { return std::int64_t{m.stamp.hops}; });
  for (const std::string_view name : names_of<Header>) {
    add(name, text, [header = *named<Header>(name)](const Message& m) {
      return text_or_null(m.properties.text(header));
    });
  }
  fields.push_back({"delivery_count", integer, [](const Answer& a) { return a.delivery.delivery_count; }});
  fields.push_back({"state", state, [](const Answer& a) { return std::string(name_of(a.delivery.state)); }});
  return joined(joined(std::move(fields), number_fields()), lock_fields());
}

}  // namespace

std::span<const Field> fields_of(Subject subject) {
  static const std::array<Fields, 6> fields{
      Fields(),
      message_fields(),
      number_fields(),
      lock_fields(),
      joined({{"session_id", text, [](const Answer& a) { return a.session_id; }}}, lock_fields()),
      Fields{{"state", text, [](const Answer& a) { return a.state.text; }},
             {"size", size, [](const Answer& a) { return a.state.size.count; }}}};
  return fields.at(static_cast<std::size_t>(subject));
}

std::string show(const Value& value, FieldType type) {
  if (value == Value()) return "null";
  if (type == size) return to_string(Bytes{std::get<std::int64_t>(value)});
  if (const auto* duration = std::get_if<Duration>(&value)) return to_string(*duration);
  const std::string plain = to_string(value);
  if (std::holds_alternative<std::string>(value) && type == text) return "'" + plain + "'";
  const bool looks_whole = plain.find_first_not_of("-0123456789") == std::string::npos;
  return std::holds_alternative<double>(value) && looks_whole ? plain + ".0" : plain;
}

}  // namespace brokersim::script
