#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "models/broker/broker.hpp"
#include "sim/scenario/distributions.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

using I = Intervention;

/// In a script, a step may name a missing entity to see it refused.
Type<std::string> entity_path(bool is_timed) {
  return {{"path"}, [is_timed](Node& node, Reader& reader) {
            if (const EntityDescription* entity = find_entity(reader, text_of(node))) return entity->path();
            if (!is_timed) return node.text;
            if (!entities_are_missing(reader)) {
              reader.report_unknown(node, "there is no entity " + quote(node.text), node.text,
                                    [&] { return reader.vocabulary.paths; });
            }
            give_up();
          }};
}

template <class Spec>
Type<std::string> client_name(std::vector<Spec> Scenario::* clients, std::string_view noun) {
  return {{"text"}, [=](Node& node, Reader& reader) {
            std::vector<std::string> names;
            for (const Spec& client : reader.scenario.*clients) names.push_back(client.name);
            if (std::ranges::find(names, text_of(node)) != names.end()) return node.text;
            if (!reader.failed({"producers", "consumers"})) {
              reader.report_unknown(node, fmt::format("there is no {} {}", noun, quote(node.text)), node.text,
                                    [&] { return names; });
            }
            give_up();
          }};
}

Type<std::int64_t> instance() {
  return {{.kind = "integer", .min = 1, .choices = {"all", "random"}}, [](Node& node, Reader& reader) {
            if (text_of(node) == "all") return I::all_instances;
            return node.text == "random" ? I::random_instance : integer(1).read(node, reader);
          }};
}

void add_changes(Section<I>& keys, Role role) {
  for (const KeyInfo& key : entity_keys(role).keys()) {
    keys.key(key.name, key.form, key.description, [role](Node& node, I& update, Reader& reader) {
      const auto read = [role, given = Node{.kind = Node::Kind::map, .children = {node}}](
                            EntityOptions& options, Reader& by) {
        Node copy = given;
        entity_keys(role).read(copy, options, by);
        return !copy.children.front().is_bad();
      };
      EntityOptions trial;
      if (!reader.completing && !read(trial, reader)) give_up();
      update.changes.emplace_back([read](EntityOptions& options) {
        Reader unheard;
        read(options, unheard);
      });
    });
  }
}

void add_description(Section<I>& keys, Role role) {
  Section<EntityDescription> description("");
  description.embed(entity_keys(role), &EntityDescription::options);
  if (role == Role::subscription) {
    description.key("rules", &EntityDescription::rules, collection_of(rule()),
                    "the filters that admit messages, by name");
  }
  keys.key("entity", &I::entity, text(), "a new queue, or a new topic/subscription")
      .key(name_of(role), &I::entity, text(), "the path of the new entity")
      .embed(description, &I::description);
}

void add_client_choice(Section<I>& keys, Verb verb) {
  keys.key("consumer", &I::consumer, client_name(&Scenario::consumers, "consumer"),
           "the consumer that it happens to");
  if (verb >= Verb::disconnect) {
    keys.key("producer", &I::producer, client_name(&Scenario::producers, "producer"),
             "the producer; with neither, every client");
  } else {
    keys.required();
  }
  if (verb == Verb::scale)
    keys.key("instances", &I::count, integer(0, 100'000), "how many there are from now on").required();
  if (verb == Verb::add_latency)
    keys.key("latency", &I::delay, duration(1ns), "what it adds, each way").required();
  if (verb != Verb::scale && verb != Verb::add_latency) {
    keys.key("instance", &I::instance, instance(), "which instance: all, random or a number from 1");
  }
  if (verb == Verb::crash) keys.key("link", &I::link, choice<LinkLoss>(), "whether the broker notices");
}

Section<I> declare(Verb verb, Role role, bool is_timed) {
  Section<I> keys(name_of(verb));
  if (is_timed) {
    keys.key("at", &I::at, duration(), "when it happens, or first happens")
        .key("every", &I::every, distribution(Measure::latency), "the time between repeats")
        .key("until", &I::until, duration_or_never(), "when the repeats stop")
        .only("with every", {"every"},
              [](const I& entry, const Reader& /*reader*/) { return entry.every.has_value(); });
  }
  keys.key("do", &I::verb, choice<Verb>(), "what happens");
  const bool is_partitions = verb >= Verb::slow_partition && verb <= Verb::partition_up;
  if (verb == Verb::create) {
    add_description(keys, role);
  } else if (verb <= Verb::manage) {
    keys.key("entity", &I::entity, entity_path(is_timed), "the entity that it happens to");
    if (verb != Verb::drop_locks && verb != Verb::manage) keys.required();
  } else {
    add_client_choice(keys, verb);
  }
  if (verb == Verb::update) add_changes(keys, role);
  if (verb == Verb::add_rule || verb == Verb::remove_rule) {
    keys.embed(Section<RuleOptions>("").key("rule", &RuleOptions::name, text(), "the rule's name").required(),
               &I::rule);
  }
  if (verb == Verb::add_rule) keys.embed(rule_keys(), &I::rule);
  if (is_partitions) {
    keys.key("partition", &I::partition, integer(0, 15), "the partition, from 0")
        .only("without partition_key", {"partition_key"},
              [](const I& entry, const Reader& /*reader*/) { return entry.partition_key.empty(); })
        .key("partition_key", &I::partition_key, text(),
             "a key or session id, for the partition that holds it");
  }
  if (verb == Verb::slow_partition)
    keys.key("delay", &I::delay, duration(1ns), "before a message can be received").required();
  if (verb == Verb::manage)
    keys.key("count", &I::count, integer(1, 100'000), "management calls, made at once");
  const bool can_last = verb >= Verb::slow_partition && verb != Verb::partition_up && verb != Verb::manage &&
                        verb != Verb::resume && verb != Verb::scale;
  if (is_timed && can_last) keys.key("lasting", &I::lasting, duration_or_never(), "how long it lasts");
  return keys;
}

/// The role and the path that a `create` names.
EntityDescription created_by(const Node& node, const Reader& reader) {
  EntityDescription entity;
  const Node* path = node.find("entity");
  for (const Role role : {Role::queue, Role::topic, Role::subscription}) {
    if (!node.has(name_of(role))) continue;
    if (path != nullptr)
      refuse(node, "create names two entities", "give one of queue, topic and subscription");
    path = node.find(name_of(entity.role = role));
  }
  if (path == nullptr)
    refuse(node, "create names no entity", "add `queue: NAME`, `topic: NAME` or `subscription: TOPIC/NAME`");
  entity.name = path_of(*path, reader);
  const std::size_t slash = entity.name.rfind('/');
  const EntityDescription* topic =
      slash != std::string::npos ? find_entity(reader, entity.name.substr(0, slash)) : nullptr;
  if (node.has("entity")) {
    const EntityDescription* known = find_entity(reader, entity.name);
    entity.role = known != nullptr                                 ? known->role
                  : topic != nullptr && topic->role == Role::topic ? Role::subscription
                                                                   : Role::queue;
  }
  if (entity.role == Role::subscription) {
    if (slash == std::string::npos) refuse(*path, "a subscription's path has its topic", "write TOPIC/NAME");
    entity.topic = topic != nullptr ? topic->name : entity.name.substr(0, slash);
    entity.name.erase(0, slash + 1);
  }
  return entity;
}

Intervention read_intervention(Node& node, Reader& reader, bool is_timed) {
  expect_map(node);
  if (!node.has("do")) refuse(node, "an entry needs `do`", "add what happens, as in `do: drop_locks`");
  I entry{.verb = static_cast<Verb>(choice_of(node.at("do"), names_of<Verb>)), .where = node.where};
  if (!is_timed && !acts_on_broker(entry.verb)) {
    refuse(node.at("do"), "a script has no clients or capacity for " + node.at("do").text,
           "use it in a timeline");
  }
  if (entry.verb == Verb::disconnect) entry.lasting = 0s;
  if (entry.verb == Verb::create) entry.description = created_by(node, reader);
  const EntityDescription* updated =
      entry.verb == Verb::update ? find_entity(reader, node.at("entity").text) : nullptr;
  intervention_keys(entry.verb, updated != nullptr ? updated->role : entry.description.role, is_timed)
      .read(node, entry, reader);

  if (entry.verb == Verb::create) entry.entity = entry.description.path();
  const auto& entities = reader.scenario.entities;
  if (entry.verb == Verb::manage && !node.has("entity") && !entities.empty())
    entry.entity = entities.front().path();
  if (is_timed && !node.has("at") && !node.has("every"))
    refuse(node, "an entry has no time", "add `at: 10s` or `every: 1m`");
  if (entry.every && entry.every->constant() != nullptr && entry.every->constant()->value == 0) {
    refuse(node.at("every"), "it would repeat without time passing", "give a time above 0");
  }
  if (entry.verb == Verb::update && node.children.size() <= 2U + (is_timed ? 1 : 0) &&
      entry.changes.empty()) {
    refuse(node, "the update changes nothing",
           "add a property, as in `status: disabled`; drop_locks only drops locks");
  }
  return entry;
}

void check_instance(const Node& node, const I& entry, Reader& reader) {
  std::int64_t most = 0;
  for (const ConsumerSpec& consumer : reader.scenario.consumers) {
    if (entry.consumer.empty() || consumer.name == entry.consumer) most = std::max(most, consumer.instances);
  }
  for (const I& other : reader.scenario.timeline) {
    if (other.verb == Verb::scale) most = std::max(most, other.count);
  }
  if (entry.instance <= most || reader.varies({"instances"})) return;
  reader.report(node.at("instance"), fmt::format("there is no instance {}", entry.instance),
                fmt::format("use 1 to {}", most));
}

/// Tries the entries that act on the broker, in the order of their first times, on an idle namespace.
void rehearse(const Node& node, Reader& reader) {
  const Scenario& scenario = reader.scenario;
  std::multimap<Duration, std::size_t> by_time;
  for (std::size_t i = 0; i < scenario.timeline.size(); ++i) {
    const I& entry = scenario.timeline[i];
    check_instance(node.children[i], entry, reader);
    if (acts_on_broker(entry.verb)) by_time.emplace(entry.at.value_or(forever), i);
  }
  History history;
  Broker broker(scenario.service_bus, history);
  if (by_time.empty() ||
      !broker.install(std::span(scenario.entities).first(reader.declared_entities)).empty())
    return;
  for (const auto& [time, i] : by_time) {
    const I& entry = scenario.timeline[i];
    for (const Objection& objection : apply(entry, broker, {})) {
      const bool rests_on_order = objection.error == Error::messaging_entity_not_found ||
                                  objection.error == Error::messaging_entity_already_exists;
      const EntityDescription* entity = find_entity(reader, entry.entity);
      const bool may_go_idle = entity != nullptr && entity->options.auto_delete_on_idle != forever;
      if (rests_on_order && (entry.every || may_go_idle)) continue;
      reader.report(
          node.children[i].at(objection.key),
          fmt::format("{} of {}: {}", name_of(entry.verb), entry.entity, objection.cause),
          objection.remedy.empty() ? "check what happens to the entity before then" : objection.remedy);
    }
  }
}

}  // namespace

const Section<Intervention>& intervention_keys(Verb verb, Role role, bool is_timed) {
  static std::map<std::tuple<Verb, Role, bool>, Section<I>> sections;
  const std::tuple key(verb, role, is_timed);
  if (!sections.contains(key)) sections.emplace(key, declare(verb, role, is_timed));
  return sections.at(key);
}

Type<Intervention> intervention() {
  return {{"intervention"},
          [](Node& node, Reader& reader) { return read_intervention(node, reader, false); }};
}

void declare_later_entities(const Node& root, Reader& reader) {
  reader.declared_entities = reader.scenario.entities.size();
  for (const char* list : {"timeline", "script"}) {
    if (!root.has(list)) continue;
    for (Node node : root.at(list).children) {
      if (!node.is_map() || node.at("do").text != "create") continue;
      Reader unheard;  // its problems are reported when its list is read
      unheard.attempt(node, [&] {
        I entry{.description = created_by(node, reader)};
        intervention_keys(Verb::create, entry.description.role, true).read(node, entry, unheard);
        const std::string path = entry.description.path();
        if (!reader.entity_places.emplace(folded(path), reader.scenario.entities.size()).second) return;
        reader.scenario.entities.push_back(entry.description);
        reader.vocabulary.paths.push_back(path);
      });
    }
  }
}

void read_timeline(Node& node, Scenario& scenario, Reader& reader) {
  const Type<I> entry{{}, [](Node& item, Reader& by) { return read_intervention(item, by, true); }};
  scenario.timeline = list_of(entry).read(node, reader);
  if (!reader.completing && !node.has_bad_part() && !entities_are_missing(reader)) rehearse(node, reader);
}

}  // namespace brokersim::loading
