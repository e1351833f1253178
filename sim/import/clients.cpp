#include "sim/import/clients.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include "models/base/text.hpp"
#include "sim/scenario/routes.hpp"

namespace brokersim::importing {
namespace {

/// Whether the entity's status is `blocking` or disabled, and so it gets no `client`.
bool is_closed(const EntityDescription& entity, EntityStatus blocking, const char* client, Notes& notes) {
  const EntityStatus status = entity.options.status;
  if (status != blocking && status != EntityStatus::disabled) return false;
  notes.add({}, fmt::format("{} gets no {}, as it is {}", entity.path(), client, name_of(status)));
  return true;
}

Entry field(const std::string& name, const Value& value) {
  return {name,
          std::holds_alternative<std::string>(value) ? yaml_quoted(to_string(value)) : to_string(value)};
}

/// The message fields that satisfy a correlation filter, or a SQL filter that is one equality. Otherwise
/// none.
Entries fields_that_pass(const RuleOptions& rule) {
  static const RE2 equality(R"((?i)(?:user\.|(sys\.))?([a-z]\w*)\s*=\s*(?:'((?:[^']|'')*)'|(-?\d{1,18})))");
  Properties wanted = rule.correlation.properties;
  if (std::string system, name, text, number;
      RE2::FullMatch(rule.sql, equality, &system, &name, &text, &number)) {
    const Value value = number.empty() ? Value(absl::StrReplaceAll(text, {{"''", "'"}}))
                                       : Value(std::int64_t{std::stoll(number)});
    if (system.empty()) wanted.set(name, value);
    if (!system.empty() && folded(name) == "label") wanted.set(Header::subject, value);
  }
  if (!rule.correlation.message_id.empty() || !rule.correlation.session_id.empty() || wanted.find(Header::to))
    return {};
  Entries fields;
  Entry properties{"properties"};
  for (const auto& [name, value] : wanted)
    (name.is_header() ? fields : properties.children).push_back(field(std::string(name.spelling()), value));
  if (!properties.children.empty()) fields.push_back(std::move(properties));
  return fields;
}

/// For the first rule among these subscriptions that is simple enough.
Entries fields_that_pass(std::span<const EntityDescription> entities,
                         const std::vector<std::size_t>& subscriptions) {
  for (const std::size_t place : subscriptions) {
    for (const RuleOptions& rule : entities[place].rules) {
      if (Entries fields = fields_that_pass(rule); !fields.empty()) return fields;
    }
  }
  return {};
}

}  // namespace

Entries starter_producers(std::span<const EntityDescription> entities, Notes& notes) {
  const Routes routes(entities);
  const std::vector<bool> needs_sessions =
      routes.leading_to([](const EntityDescription& entity) { return entity.options.requires_session; });
  const std::vector<std::size_t> entry_points = routes.entry_points();
  // Together they stay well within the credits of Basic and Standard.
  const char* rate = entry_points.size() <= 50 ? "1/s" : "1/m";
  Entry categories{"categories"};
  Entry producers{.key = "producers", .comment = "the rates and message fields are examples"};
  for (const std::size_t place : entry_points) {
    const EntityDescription& entity = entities[place];
    if (is_closed(entity, EntityStatus::send_disabled, "producer", notes)) continue;
    Entry& producer = producers.children.emplace_back(Entry{"to-" + entity.name});
    producer.children = {{"to", yaml_text(entity.name)}, {"rate", rate}};
    if (entity.role == Role::topic)
      std::ranges::move(fields_that_pass(entities, routes.next(place)),
                        std::back_inserter(producer.children));
    if (!needs_sessions[place]) continue;
    const std::string family = entity.name + "-session";
    producer.children.push_back({"categories", yaml_text(family)});
    categories.children.push_back({family, "{count: 5}"});
  }
  return {{"duration", "1m"}, std::move(categories), std::move(producers)};
}

Entry consumers_of_ends(std::span<const EntityDescription> entities, const ConsumerSettings& settings,
                        Notes& notes) {
  Entry consumers{"consumers"};
  for (const EntityDescription& entity : entities) {
    if (entity.role == Role::topic || !entity.options.forward_to.empty()) continue;
    if (is_closed(entity, EntityStatus::receive_disabled, "consumer", notes)) continue;
    Entries& keys = consumers.children.emplace_back(Entry{"from-" + entity.path()}).children;
    keys = {{"from", yaml_text(entity.path())}, {"processing", "50ms"}};
    const Entries& own = entity.options.requires_session ? settings.sessions : settings.plain;
    keys.insert(keys.end(), own.begin(), own.end());
  }
  return consumers;
}

Entries lone_consumer(const ConsumerSettings& settings, Notes& notes) {
  // With its source in a param, a consumer may hold the keys both for sessions and for none.
  Entries keys{{"from", "$functions_from"}};
  keys.insert(keys.end(), settings.plain.begin(), settings.plain.end());
  for (const Entry& entry : settings.sessions) {
    const auto same = std::ranges::find(keys, entry.key, &Entry::key);
    if (same == keys.end()) {
      keys.push_back(entry);
    } else if (same->value != entry.value) {
      notes.add(entry.where, fmt::format("{} is {}; for an entity with sessions, set it to {}", entry.key,
                                         same->value, entry.value));
    }
  }
  notes.add({},
            "host.json names no entity, so the queue functions-input is a placeholder; set the param "
            "functions_from to yours");
  return {{.key = "params",
           .children =
               {{"functions_from", "functions-input", {}, {}, "set it to your queue or topic/subscription"}}},
          {.key = "queues",
           .children = {{.key = "functions-input", .comment = "placeholder: host.json names no entity"}}},
          {.key = "consumers", .children = {{.key = "functions", .children = std::move(keys)}}}};
}

}  // namespace brokersim::importing
