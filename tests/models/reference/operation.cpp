#include "tests/models/reference/operation.hpp"

#include <algorithm>
#include <sstream>

namespace brokersim::reference {
namespace {

/// Writes ` name=value` for the fields that differ from their defaults.
class Line {
 public:
  explicit Line(std::string_view start) { out_ << start; }

  template <class T>
  Line& add(std::string_view name, const T& value, const std::type_identity_t<T>& usual = {}) {
    if (value == usual) return *this;
    out_ << ' ' << name << '=';
    if constexpr (NamedEnum<T>) {
      out_ << name_of(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      out_ << value;
    } else if constexpr (std::is_same_v<T, Bytes>) {
      out_ << to_string(value);
    } else {
      const std::string text = to_string(Value{value});
      out_ << (text.size() > 40 ? "(" + std::to_string(text.size()) + " characters)" : text);
    }
    return *this;
  }

  Line& number(std::string_view name, Number number) {
    if (number != 0) out_ << ' ' << name << '=' << (number >> 48U) << ':' << (number & 0xFFFF'FFFFU);
    return *this;
  }

  Line& add(const std::map<std::string, Value>& properties) {
    for (const auto& [name, value] : properties) add(name, value == Value{} ? Value{"null"} : value);
    return *this;
  }

  Line& add(const Letter& letter) {
    out_ << " {";
    add("id", letter.id).add("session", letter.session).add("key", letter.key).add("subject", letter.subject);
    add(letter.properties).add("size", letter.size, 1_KB).add("ttl", letter.time_to_live, forever);
    add("scheduled", letter.scheduled, never)
        .add("enqueued", letter.enqueued)
        .number("first", letter.first_number);
    add("hops", letter.hops)
        .add("reason", letter.reason)
        .add("description", letter.description)
        .add("source", letter.source);
    out_ << " }";
    return *this;
  }

  void add(const EntityOptions& options) {
    const auto field = [&](std::string_view name, auto EntityOptions::* member) {
      add(name, options.*member, EntityOptions{}.*member);
    };
    field("lock", &EntityOptions::lock_duration);
    field("deliveries", &EntityOptions::max_delivery_count);
    field("ttl", &EntityOptions::default_message_time_to_live);
    field("keeps_expired", &EntityOptions::dead_lettering_on_message_expiration);
    field("keeps_failed", &EntityOptions::dead_lettering_on_filter_evaluation_exceptions);
    field("max_size", &EntityOptions::max_size);
    field("max_message_size", &EntityOptions::max_message_size);
    field("sessions", &EntityOptions::requires_session);
    field("detects_duplicates", &EntityOptions::requires_duplicate_detection);
    field("window", &EntityOptions::duplicate_detection_history_time_window);
    field("partitioned", &EntityOptions::enable_partitioning);
    field("idle", &EntityOptions::auto_delete_on_idle);
    field("forward_to", &EntityOptions::forward_to);
    field("dead_letters_to", &EntityOptions::forward_dead_lettered_messages_to);
    field("status", &EntityOptions::status);
  }

  [[nodiscard]] std::string text() const { return out_.str(); }

 private:
  std::ostringstream out_;
};

}  // namespace

void sort_by_address(std::vector<SeenMessage>& messages) {
  std::ranges::sort(messages, {},
                    [](const SeenMessage& seen) { return std::tie(seen.address, seen.number); });
}

std::string describe(const NamespaceOptions& options) {
  const Assumptions& assumed = options.assumptions;
  return Line("namespace")
      .add("tier", options.tier)
      .add("partitions", options.partitions, 1)
      .add("expiry", assumed.expiry)
      .add("max_hops", assumed.max_hops, 4)
      .add("overhead", assumed.message_overhead)
      .text();
}

std::string describe(const Operation& operation) {
  Line line(name_of(operation.verb));
  line.add("entity", operation.address.text()).add("role", operation.role).add("as", operation.label);
  line.add("delivery", operation.delivery)
      .add("session", operation.session)
      .add("transaction", operation.transaction);
  line.add("cross_entity", operation.cross_entity, true)
      .add("count", operation.count)
      .add("mode", operation.mode);
  line.add("text", operation.text.value_or("")).add("size", operation.size).add(operation.modified);
  line.add("for", operation.duration).add("down", operation.is_down).add(operation.options);
  for (const Number number : operation.numbers) line.number("number", number);
  for (const Letter& letter : operation.letters) line.add(letter);
  for (const RuleSketch& rule : operation.rules) {
    line.add("rule", rule.name).add("filter", rule.filter).add("action", rule.action);
    if (rule.filter == Filter::correlation) line.add(rule.wanted);
  }
  for (const auto& [right, entity] : operation.grants) {
    line.add("may", std::string(name_of(right)) + "@" + entity, "manage@");
  }
  return line.text();
}

std::string describe(const Reply& reply) {
  std::string text = "  " + std::string(name_of(reply.error)) + "\n";
  for (const auto& [name, value] : reply.facts) text += "  " + name + ": " + std::to_string(value) + "\n";
  for (const SeenMessage& seen : reply.messages) {
    Line line("  " + seen.address.text());
    line.number("number", seen.number).add("state", seen.state).add("count", seen.delivery_count);
    text += line.add("locked_until", seen.locked_until, never).add(seen.letter).text() + "\n";
  }
  return text;
}

}  // namespace brokersim::reference
