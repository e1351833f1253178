#include <algorithm>

#include "models/base/text.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

// Azure's ranges are the broker's to check, so these keys take any value of their type.
Section<EntityOptions> declare_entity(Role role, std::string_view noun) {
  using E = EntityOptions;
  Section<E> keys(noun);
  if (role != Role::topic) {
    keys.key("lock_duration", &E::lock_duration, duration_or_never(),
             "how long a message or session stays locked")
        .key("max_delivery_count", &E::max_delivery_count, integer(-unlimited, unlimited),
             "deliveries before a message is dead-lettered")
        .key("requires_session", &E::requires_session, flag(), "whether messages are received by session")
        .key("dead_lettering_on_message_expiration", &E::dead_lettering_on_message_expiration, flag(),
             "whether expired messages are dead-lettered rather than dropped")
        .key("forward_to", &E::forward_to, text(), "the queue or topic that gets every message")
        .key("forward_dead_lettered_messages_to", &E::forward_dead_lettered_messages_to, text(),
             "the queue or topic that gets every dead letter");
  }
  if (role == Role::subscription) {
    keys.key("dead_lettering_on_filter_evaluation_exceptions",
             &E::dead_lettering_on_filter_evaluation_exceptions, flag(),
             "whether a message on which a rule fails is dead-lettered");
  } else {
    keys.key("max_size", &E::max_size, size(), "the quota of stored bytes")
        .key("max_message_size", &E::max_message_size, size(), "the largest message; 0 is the tier's default")
        .key("requires_duplicate_detection", &E::requires_duplicate_detection, flag(),
             "whether a repeated message id is dropped")
        .key("duplicate_detection_history_time_window", &E::duplicate_detection_history_time_window,
             duration_or_never(), "how long message ids are remembered")
        .key("enable_partitioning", &E::enable_partitioning, flag(), "whether it is split into partitions");
  }
  if (role == Role::topic) {
    keys.key("support_ordering", &E::support_ordering, flag(), "whether subscriptions get messages in order");
  }
  return keys
      .key("default_message_time_to_live", &E::default_message_time_to_live, duration_or_never(),
           "the default and the ceiling of a message's time to live")
      .key("auto_delete_on_idle", &E::auto_delete_on_idle, duration_or_never(),
           "the idle time that deletes it")
      .key("status", &E::status, choice<EntityStatus>(), "whether it takes sends and receives");
}

Type<sql::Parameters> typed_values() {
  return {{"values"}, [](Node& node, Reader& reader) {
            expect_map(node);
            sql::Parameters values;
            read_items(node, reader, [&](Node& each) { values.emplace_back(each.key, value_of(each)); });
            return values;
          }};
}

Type<sql::Parameters> parameters() {
  return {typed_values().form, [read = typed_values().read](Node& node, Reader& reader) {
            sql::Parameters values = read(node, reader);
            for (auto& [name, value] : values) name.erase(0, name.starts_with('@') ? 1 : 0);
            return values;
          }};
}

const Section<CorrelationFilter>& correlation_keys() {
  static const auto section = [] {
    using C = CorrelationFilter;
    Section<C> keys("a correlation filter");
    keys.key("message_id", &C::message_id, text(), "the message id to match")
        .key("session_id", &C::session_id, text(), "the session id to match");
    for (const Header header : {Header::subject, Header::correlation_id, Header::to, Header::reply_to,
                                Header::reply_to_session_id, Header::content_type}) {
      keys.key(name_of(header), {"text"}, "the value of this header to match",
               [header](Node& node, C& filter, Reader& /*reader*/) {
                 filter.properties.set(header, text_of(node));
               });
    }
    return keys.key("properties", typed_values().form, "application properties to match, with their types",
                    [read = typed_values().read](Node& node, C& filter, Reader& reader) {
                      for (auto& [name, value] : read(node, reader))
                        filter.properties.set(name, std::move(value));
                    });
  }();
  return section;
}

Type<std::vector<RuleOptions>> rules() {
  Type<std::vector<RuleOptions>> type = collection_of(rule());
  type.show = [](const std::vector<RuleOptions>& defaults) {
    Node node{.kind = Node::Kind::map};
    for (const RuleOptions& each : defaults)
      node.children.emplace_back(Node::scalar(each.sql)).key = each.name;
    return node;
  };
  return type;
}

const Section<EntityDescription>& description_keys(Role role);

void read_entities(Node& node, Role role, const std::string& topic, Reader& reader) {
  expect_map(node);
  read_items(node, reader, [&](Node& item) {
    EntityDescription entity{.role = role, .topic = topic, .name = item.key};
    // Its place is taken first, as a topic comes before its subscriptions.
    const std::size_t place = reader.scenario.entities.size();
    reader.scenario.entities.push_back(entity);
    reader.entity_nodes.push_back(&item);
    description_keys(role).read(item, entity, reader);
    reader.scenario.entities[place] = std::move(entity);
  });
}

const Section<EntityDescription>& description_keys(Role role) {
  using D = EntityDescription;
  const auto declare = [](Role of, std::string_view noun) {
    return Section<D>(noun).embed(entity_keys(of), &D::options);
  };
  static const auto queue = declare(Role::queue, "a queue");
  static const auto subscription =
      declare(Role::subscription, "a subscription")
          .key("rules", &D::rules, rules(), "the filters that admit messages, by name");
  static const auto topic = declare(Role::topic, "a topic")
                                .key("subscriptions", subscription.form("collection"),
                                     "its subscriptions, by name", [](Node& node, D& owner, Reader& reader) {
                                       read_entities(node, Role::subscription, owner.name, reader);
                                     });
  return role == Role::queue ? queue : role == Role::topic ? topic : subscription;
}

void report(const Objection& objection, Reader& reader) {
  const Node& entity = *reader.entity_nodes[objection.entity];
  constexpr std::string_view rules_prefix = "rules.";
  const Node& blamed = objection.key.starts_with(rules_prefix)
                           ? entity.at("rules").at(objection.key.substr(rules_prefix.size()))
                           : entity.at(objection.key);
  if (&blamed != &entity && blamed.has_bad_part()) return;
  if (objection.key.starts_with("forward_") && entities_are_missing(reader)) return;
  reader.report(blamed, objection.cause, objection.remedy);
}

void finish_topology(Node& root, Scenario& scenario, Reader& reader) {
  for (const EntityDescription& entity : scenario.entities) {
    reader.entity_places.emplace(folded(entity.path()), reader.vocabulary.paths.size());
    reader.vocabulary.paths.push_back(entity.path());
  }
  for (EntityDescription& entity : scenario.entities) {
    for (std::string* to : {&entity.options.forward_to, &entity.options.forward_dead_lettered_messages_to}) {
      if (const EntityDescription* found = to->empty() ? nullptr : find_entity(reader, *to))
        *to = found->path();
    }
  }
  declare_later_entities(root, reader);
  if (reader.completing) return;
  if (scenario.entities.empty() && !entities_are_missing(reader)) {
    reader.report(root, "the scenario has no queue or topic", "declare one, as in `queues: {work: {}}`");
    reader.note_failure("queues");
  }
  NamespaceOptions service_bus = scenario.service_bus;
  if (reader.failed({"namespace", "tier", "messaging_units", "partitions"})) service_bus = {};
  for (const Objection& objection :
       check_topology(service_bus, std::span(scenario.entities).first(reader.declared_entities)))
    report(objection, reader);
}

}  // namespace

const Section<EntityOptions>& entity_keys(Role role) {
  static const auto queue = declare_entity(Role::queue, "a queue");
  static const auto topic = declare_entity(Role::topic, "a topic");
  static const auto subscription = declare_entity(Role::subscription, "a subscription");
  return role == Role::queue ? queue : role == Role::topic ? topic : subscription;
}

const Section<RuleOptions>& rule_keys() {
  using R = RuleOptions;
  static const auto section =
      Section<R>("a rule")
          .key("sql", &R::sql, text(), "a SQL filter")
          .short_form()
          .key("correlation", &R::correlation, correlation_keys().type(), "fields that must all be equal")
          .key("action", &R::action, text(), "SET and REMOVE steps for this rule's copy")
          .key("parameters", &R::parameters, parameters(), "the values of @names in sql")
          .only("with sql; an action takes action_parameters", {"sql"},
                [](const R& rule, const Reader& /*reader*/) { return !rule.sql.empty(); })
          .key("action_parameters", &R::action_parameters, parameters(), "the values of @names in action")
          .only("with action", {"action"},
                [](const R& rule, const Reader& /*reader*/) { return !rule.action.empty(); });
  return section;
}

Type<RuleOptions> rule() {
  return {rule_keys().form(), [](Node& node, Reader& reader) {
            RuleOptions options;
            rule_keys().read(node, options, reader);
            if (node.has("sql") == node.has("correlation")) {
              refuse(node, "a rule has exactly one filter",
                     "give either sql or correlation; `sql: 1=1` matches all");
            }
            return options;
          }};
}

void add_entity_keys(Section<Scenario>& section) {
  const auto add = [&](std::string_view name, Role role, std::string_view description) {
    section.key(name, description_keys(role).form("collection"), description,
                [role](Node& node, Scenario& /*scenario*/, Reader& reader) {
                  read_entities(node, role, "", reader);
                });
  };
  add("queues", Role::queue, "the queues, by name");
  add("topics", Role::topic, "the topics, by name");
  section.then(finish_topology);
}

}  // namespace brokersim::loading
