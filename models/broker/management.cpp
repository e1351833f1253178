// Creating, updating and deleting entities and rules.
#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

using Objections = Broker::Objections;

Objections objections_for(const Refusal& refusal) { return {{refusal.error, "", refusal.reason, ""}}; }

Objection over_quota(std::string key, std::string_view owner, std::int64_t limit, std::string_view things,
                     std::string remedy) {
  return {Error::quota_exceeded, std::move(key),
          fmt::format("{} can have at most {} {} (ENT-2, ENT-3)", owner, limit, things), std::move(remedy)};
}

std::int64_t& filters_like(const Rule& rule, Root& topic) {
  return rule.sql ? topic.sql_filters : topic.correlation_filters;
}

/// The rules that can be added to a subscription of `topic` that has `existing` ones.
std::vector<Rule> compile_rules(std::span<const RuleOptions> wanted, const Entity& topic,
                                const std::map<std::string, Rule>& existing, Objections& objections) {
  std::vector<Rule> rules;
  absl::flat_hash_map<std::string, bool> names;
  std::int64_t sql = topic.root->sql_filters;
  std::int64_t correlation = topic.root->correlation_filters;
  for (const RuleOptions& options : wanted) {
    const std::string key = "rules." + options.name;
    auto compiled = compile_rule(options);
    if (const auto* objection = std::get_if<Objection>(&compiled)) {
      objections.push_back(*objection);
      continue;
    }
    Rule& rule = std::get<Rule>(compiled);
    const std::int64_t limit =
        rule.sql ? Limits::sql_filters_per_topic : Limits::correlation_filters_per_topic;
    if (existing.contains(folded(rule.name)) || !names.emplace(folded(rule.name), true).second) {
      objections.push_back({Error::messaging_entity_already_exists, key,
                            fmt::format("there is already a rule called {} (ENT-11)", rule.name),
                            "rename one"});
    } else if (++(rule.sql ? sql : correlation) > limit) {
      objections.push_back(over_quota(key, "topic " + topic.path, limit,
                                      rule.sql ? "SQL filters" : "correlation filters", "split the topic"));
    } else {
      rules.push_back(std::move(rule));
    }
  }
  return rules;
}

void attach(Entity& subscription, Rule rule) {
  Root& topic = *subscription.top->root;
  ++filters_like(rule, topic);
  topic.router.reset();
  subscription.rules.emplace(folded(rule.name), std::move(rule));
}

void append(Objections& objections, const Objections& more) {
  objections.insert(objections.end(), more.begin(), more.end());
}

Objections check_description(const NamespaceOptions& service_bus, const EntityDescription& description) {
  Objections objections = check_options(service_bus, description.role, description.options);
  if (auto fault = check_name(description.name, description.role != Role::subscription))
    objections.push_back(*fault);
  return objections;
}

}  // namespace

Objections check_topology(const NamespaceOptions& options, std::span<const EntityDescription> entities) {
  History history;
  return Broker(options, history).install(entities);
}

void Broker::check_place(const EntityDescription& description, Objections& objections) {
  if (description.role == Role::subscription) {
    const Entity& topic = entity_at(description.topic);
    if (!topic.exists || topic.role != Role::topic) {
      objections.push_back({Error::messaging_entity_not_found, "",
                            fmt::format("there is no topic {} (ENT-11)", description.topic),
                            "create it first"});
      return;
    }
    if (std::ssize(topic.root->subscriptions) >= Limits::subscriptions_per_topic) {
      objections.push_back(over_quota("", "topic " + topic.path, Limits::subscriptions_per_topic,
                                      "subscriptions", "forward to a second level of topics"));
    }
  } else if (queues_and_topics_ >= limits_.queues_and_topics) {
    objections.push_back(over_quota("", "this namespace", limits_.queues_and_topics, "queues and topics",
                                    "use fewer, another tier or more messaging units"));
  } else if (description.options.enable_partitioning &&
             partitioned_entities_ >= limits_.partitioned_entities) {
    objections.push_back(over_quota("enable_partitioning", "this namespace", limits_.partitioned_entities,
                                    "partitioned queues and topics", "partition fewer"));
  }
  if (const Entity& taken = entity_at(description.path()); taken.exists) {
    objections.push_back(
        {Error::messaging_entity_already_exists, "",
         fmt::format("the {} {} already has this name (ENT-9, ENT-11)", name_of(taken.role), taken.path),
         "rename one; names ignore case, and queues and topics share them"});
  }
}

void Broker::check_links(const Entity& entity, const EntityOptions& options, const Caller& caller,
                         Objections& objections) {
  const auto check_link = [&](const char* key, const std::string& path, const std::string& current) {
    if (path.empty() || folded(path) == folded(current)) return;
    const Entity& destination = entity_of(resolve(path));
    const auto object = [&](Error error, std::string_view cause, std::string remedy) {
      objections.push_back({error, key, fmt::format("{} names {}, {}", key, path, cause), std::move(remedy)});
    };
    if (&destination == &entity) {
      object(Error::argument, "the entity itself (FWD-18)", "leave it out here, or forward elsewhere");
    } else if (!destination.main->exists) {
      std::vector<std::string_view> paths;
      for (const auto& other : entities_) {
        if (entities_.size() > 2000) break;  // a guess for each of thousands of faults takes quadratic time
        if (other->exists && other->root) paths.emplace_back(other->path);
      }
      const std::string guess = suggestion(path, paths);
      object(Error::argument, "which does not exist (FWD-2)",
             guess.empty() ? "create that queue or topic" : guess);
    } else if (!destination.root) {
      object(Error::argument, "which is not a queue or topic (FWD-1)", "forward to a queue or topic");
    } else if (!has_right(caller, Right::manage, destination)) {
      object(Error::unauthorized_access, "on which the client lacks Manage (FWD-25)",
             "grant Manage on both ends");
    }
  };
  const EntityOptions none;
  const EntityOptions& current = entity.exists ? entity.options : none;
  check_link("forward_to", options.forward_to, current.forward_to);
  check_link("forward_dead_lettered_messages_to", options.forward_dead_lettered_messages_to,
             current.forward_dead_lettered_messages_to);
}

Entity& Broker::make(const EntityDescription& description, std::vector<Rule> rules) {
  Entity& entity = entity_at(description.path());
  const EntityOptions& options = description.options;
  entity.role = description.role;
  entity.exists = true;
  entity.options = {};
  auto partitions = static_cast<std::size_t>(options_.partitions);
  if (entity.role == Role::subscription) {
    entity.top = &entity_at(description.topic);
    entity.path = entity.top->path + "/" + description.name;
    entity.top->root->subscriptions.push_back(&entity);
    partitions = entity.top->partitions.size();
    for (Rule& rule : rules) attach(entity, std::move(rule));
  } else {
    entity.top = &entity;
    entity.path = description.name;
    entity.root = std::make_unique<Root>(options_.seed, entity.path);
    if (options.requires_duplicate_detection) entity.root->duplicates = std::make_unique<DuplicateWindow>();
    if (options.enable_partitioning && options_.tier != Tier::premium)
      partitions = Limits::partitions_per_entity;
    ++queues_and_topics_;
    partitioned_entities_ += options.enable_partitioning ? 1 : 0;
  }
  entity.partitions.resize(partitions);
  if (options.requires_session) {
    entity.sessions = std::make_unique<Sessions>(options_.assumptions.next_session,
                                                 Random(options_.seed, entity.path, "next session"));
  }
  return entity;
}

void Broker::configure(Entity& entity, EntityOptions options, EventKind kind) {
  const std::string& dead_letters_to = options.forward_dead_lettered_messages_to;
  const auto destination = [&](const std::string& path) {
    return path.empty() ? nullptr : &entity_of(resolve(path));
  };
  entity.forward_to = destination(options.forward_to);
  if (!dead_letters_to.empty() || entity.dead_letters != nullptr) {
    sub_queue(entity, Role::dead_letter_queue).forward_to = destination(dead_letters_to);
  }
  if (!options.forward_to.empty() || !dead_letters_to.empty())
    options.auto_delete_on_idle = forever;  // FWD-24, IDLE-6
  if (options_.tier == Tier::basic) {       // ENT-5
    options.default_message_time_to_live = std::min<Duration>(options.default_message_time_to_live, 14 * 24h);
  }
  entity.options = std::move(options);
  publish_facts(entity);
  history_.record({.kind = kind, .entity = entity.id});
  if (kind == EventKind::entity_created) {
    for (const auto& [key, rule] : entity.rules) {
      history_.record({.kind = EventKind::rule_added, .entity = entity.id, .detail = rule.name});
    }
  }
  touch(entity);
  arm(entity, later(now(), entity.options.auto_delete_on_idle));
  reopen(entity);
}

/// Lets everything move that a change to the entity may have freed.
void Broker::reopen(Entity& entity) {
  while (!entity.unforwardable.empty()) {
    Copy& copy = entity.unforwardable.front();
    entity.unforwardable.remove(copy);
    backlog_of(entity, copy).add(copy);
    ++entity.available;
  }
  if (entity.forwards()) resume_forwarding(entity);  // FWD-5
  resume_waiting_sources(entity);
  if (entity.waiting_receivers > 0) wakeups.push_back({entity.id});
  for (Entity* child : {entity.dead_letters, entity.transfers}) {
    if (child != nullptr) reopen(*child);
  }
}

Objections Broker::install(std::span<const EntityDescription> descriptions) {
  Objections all;
  const auto report = [&](Objections objections, std::size_t place) {
    for (Objection& objection : objections) objection.entity = place;
    append(all, objections);
  };
  // An entity with bad properties is made all the same, so that those who name it raise no objection.
  std::vector<Entity*> made(descriptions.size());
  for (std::size_t i = 0; i < descriptions.size(); ++i) {
    const EntityDescription& description = descriptions[i];
    Objections objections;
    check_place(description, objections);
    if (std::ranges::all_of(objections,
                            [](const Objection& o) { return o.error == Error::quota_exceeded; })) {
      const bool has_rules = description.role == Role::subscription;
      made[i] = &make(description, has_rules ? compile_rules(description.rules, entity_at(description.topic),
                                                             {}, objections)
                                             : std::vector<Rule>());
    }
    append(objections, check_description(options_, description));
    report(std::move(objections), i);
  }
  for (std::size_t i = 0; i < descriptions.size(); ++i) {
    if (made[i] == nullptr) continue;
    Objections objections;
    check_links(*made[i], descriptions[i].options, {}, objections);
    report(std::move(objections), i);
    if (all.empty()) configure(*made[i], descriptions[i].options, EventKind::entity_created);
  }
  return all;
}

Objections Broker::create(const EntityDescription& description, const Caller& caller) {
  const bool is_subscription = description.role == Role::subscription;
  const Entity& top = entity_at(is_subscription ? description.topic : description.name);
  if (!has_right(caller, Right::manage, top)) {
    return objections_for({Error::unauthorized_access, "creating an entity needs Manage (AUTH-3)"});
  }
  Objections objections = check_description(options_, description);
  check_place(description, objections);
  check_links(entity_at(description.path()), description.options, caller, objections);
  if (!objections.empty()) return objections;
  std::vector<Rule> rules;
  if (is_subscription) rules = compile_rules(description.rules, top, {}, objections);
  if (objections.empty())
    configure(make(description, std::move(rules)), description.options, EventKind::entity_created);
  return objections;
}

Objections Broker::update(EntityId id, const EntityOptions& options, const Caller& caller) {
  Entity& entity = entity_of(id);
  if (const Refusal refusal = check_access(entity, Right::manage, caller)) return objections_for(refusal);
  if (entity.is_sub_queue())
    return objections_for({Error::invalid_operation, "a sub-queue has no properties (DLQ-1)"});
  Objections objections = check_options(options_, entity.role, options);
  const auto require_same = [&](const char* key, bool EntityOptions::* property) {
    if (options.*property == entity.options.*property) return;
    objections.push_back({Error::argument, key,
                          fmt::format("{} is fixed when an entity is created (ENT-7)", key),
                          "delete the entity and create it again"});
  };
  require_same("enable_partitioning", &EntityOptions::enable_partitioning);
  require_same("requires_session", &EntityOptions::requires_session);
  require_same("requires_duplicate_detection", &EntityOptions::requires_duplicate_detection);
  check_links(entity, options, caller, objections);
  if (!objections.empty()) return objections;

  if (entity.root && entity.root->duplicates) {  // a longer window brings no id back
    entity.root->duplicates->forget_older(now(), entity.options.duplicate_detection_history_time_window);
  }
  drop_locks_of(entity);  // LOCK-13
  configure(entity, options, EventKind::entity_updated);
  return {};
}

Objections Broker::remove(EntityId id, const Caller& caller) {
  Entity& entity = entity_of(id);
  if (const Refusal refusal = check_access(entity, Right::manage, caller)) return objections_for(refusal);
  if (entity.is_sub_queue())
    return objections_for({Error::invalid_operation, "a sub-queue cannot be deleted (DLQ-1)"});
  touch(entity);  // IDLE-3
  destroy(entity, caller.client);
  return {};
}

// ENT-12
void Broker::destroy(Entity& entity, const Client* client) {
  while (entity.root && !entity.root->subscriptions.empty())
    destroy(*entity.root->subscriptions.back(), client);
  for (Entity* child : {entity.dead_letters, entity.transfers}) {
    if (child != nullptr) destroy(*child, client);
  }
  entity.forward_to = nullptr;
  entity.is_draining = false;

  const std::vector<Copy*> copies = list_copies(entity);
  while (!entity.locks.empty()) {
    Lock& lock = entity.locks.front();
    if (lock.session == nullptr) {
      free_lock(lock);
      continue;
    }
    while (!lock.session->unsettled.empty()) free_lock(lock.session->unsettled.front());
    end_session(lock, EventKind::session_lost, EventKind::lock_released);
  }
  if (entity.sessions) {
    for (Session* session : entity.sessions->all()) store_state(entity, *session, std::nullopt);
  }
  // The room that they free wakes waiting sources, and this may be one.
  for (Partition& partition : entity.partitions) partition.backlog = {};
  for (Copy* copy : copies) {
    eager_expiries_.erase({entity.expiry_of(*copy), entity.id, copy->sequence_number});
    remove_copy(entity, *copy, EventKind::destroyed);
  }
  copies_on_their_way_ -= std::ssize(entity.held);
  entity.partitions = Partitions(1);
  entity.next_backlog = 0;
  entity.available = 0;
  entity.sessions.reset();
  entity.number_index.reset();
  entity.deferred.clear();
  entity.held.clear();
  entity.scheduled = 0;
  entity.unforwardable = {};
  if (entity.is_sub_queue()) return;

  if (entity.role == Role::subscription) {
    Root& topic = *entity.top->root;
    for (const auto& [name, rule] : entity.rules) --filters_like(rule, topic);
    entity.rules.clear();
    topic.router.reset();
    std::erase(topic.subscriptions, &entity);
  } else {
    --queues_and_topics_;
    partitioned_entities_ -= entity.options.enable_partitioning ? 1 : 0;
    entity.root.reset();
  }
  entity.exists = false;
  history_.record({.kind = EventKind::entity_deleted, .entity = entity.id, .client = client});
  resume_waiting_sources(entity);  // FWD-13
}

Objections Broker::add_rule(EntityId id, const RuleOptions& rule, const Caller& caller) {
  Entity& entity = entity_of(id);
  if (const Refusal refusal = check_access(entity, Right::listen, caller))
    return objections_for(refusal);  // AUTH-2
  if (entity.role != Role::subscription)
    return objections_for({Error::invalid_operation, "only a subscription has rules"});
  Objections objections;
  for (Rule& compiled : compile_rules({&rule, 1}, *entity.top, entity.rules, objections)) {
    attach(entity, std::move(compiled));
    touch(entity);  // IDLE-4
    history_.record(
        {.kind = EventKind::rule_added, .entity = id, .client = caller.client, .detail = rule.name});
  }
  return objections;
}

Objections Broker::remove_rule(EntityId id, std::string_view name, const Caller& caller) {
  Entity& entity = entity_of(id);
  if (const Refusal refusal = check_access(entity, Right::listen, caller)) return objections_for(refusal);
  const auto found = entity.rules.find(folded(name));
  if (found == entity.rules.end()) {
    return objections_for({Error::messaging_entity_not_found, "there is no such rule (ENT-11)"});
  }
  history_.record(
      {.kind = EventKind::rule_removed, .entity = id, .client = caller.client, .detail = found->second.name});
  --filters_like(found->second, *entity.top->root);
  entity.top->root->router.reset();
  entity.rules.erase(found);
  return {};
}

Objections Broker::set_health(EntityId id, std::size_t partition, PartitionHealth health) {
  Entity& top = entity_of(id);
  if (const Refusal refusal = check_access(top, Right::manage, {})) return objections_for(refusal);
  if (!top.root || partition >= top.partitions.size()) {
    return objections_for({Error::argument, "the queue or topic has no such partition (PART-1)"});
  }
  top.partitions[partition].health = health;
  std::vector<Entity*> affected = top.root->subscriptions;
  affected.push_back(&top);
  for (Entity* entity : affected) {
    if (entity->sessions) {
      for (Session* session : entity->sessions->all()) refresh(*entity, *session);
    }
    reopen(*entity);
  }
  return {};
}

}  // namespace brokersim
