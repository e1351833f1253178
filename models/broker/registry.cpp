// Paths, ids and rights.
#include <algorithm>

#include "models/base/text.hpp"
#include "models/broker/broker.hpp"
#include "models/broker/paths.hpp"

namespace brokersim {

std::string short_path(std::string_view path) {
  std::string result(path);
  const auto respell = [&](std::string_view part, std::string_view spelling) {
    const std::size_t at = folded(result).rfind(folded(part));
    if (at != std::string::npos) result.replace(at, part.size(), spelling);
  };
  respell(dead_letter_suffix, dead_letter_suffix);
  respell(transfer_suffix, transfer_suffix);
  if (folded(result).find("/subscriptions/$") == std::string::npos) respell("/Subscriptions/", "/");
  return result;
}

Broker::Broker(NamespaceOptions options, History& history)
    : options_(std::move(options)), limits_(limits_of(options_)), history_(history), stock_(history) {}

EntityId Broker::resolve(std::string_view path) {
  const auto exists = [&](std::string_view name) {
    const auto found = by_path_.find(folded(name));
    return found != by_path_.end() && found->second->exists;
  };
  return entity_at(usual_path(path, exists)).id;
}

Entity& Broker::entity_at(std::string_view path) {
  const std::string key = folded(path);
  if (const auto found = by_path_.find(key); found != by_path_.end()) return *found->second;
  if (const std::size_t slash = path.rfind('/'); slash != std::string_view::npos) {
    const std::string_view parent = path.substr(0, slash);
    if (path.ends_with(dead_letter_suffix)) return sub_queue(entity_at(parent), Role::dead_letter_queue);
    if (path.ends_with(transfer_suffix)) return sub_queue(entity_at(parent), Role::transfer_queue);
  }
  return *(by_path_[key] = &add_entity(std::string(path)));
}

Entity& Broker::add_entity(std::string path) {
  Entity& entity = *entities_.emplace_back(std::make_unique<Entity>());
  entity.id = static_cast<EntityId>(entities_.size() - 1);
  entity.path = std::move(path);
  history_.entities.push_back({.path = entity.path});
  return entity;
}

Entity& Broker::sub_queue(Entity& parent, Role role) {
  const bool is_dead_letters = role == Role::dead_letter_queue;
  Entity*& child = is_dead_letters ? parent.dead_letters : parent.transfers;
  if (child == nullptr) {
    child = &add_entity(parent.path + std::string(is_dead_letters ? dead_letter_suffix : transfer_suffix));
    child->role = role;
    child->main = parent.main;
    child->top = parent.top;
    publish_facts(parent);
  }
  return *child;
}

void Broker::publish_facts(const Entity& entity) {
  EntityFacts& facts = history_.entities[index_of(entity.id)];
  const bool has_parts = entity.options.enable_partitioning && options_.tier != Tier::premium;
  facts.path = entity.path;
  facts.role = entity.role;
  facts.forward_to = entity.forward_to != nullptr ? entity.forward_to->id : EntityId::none;
  facts.max_size = entity.options.max_size * (has_parts ? std::int64_t{Limits::partitions_per_entity} : 1);
  facts.lock_duration = entity.main->options.lock_duration;
  facts.partitioned = entity.is_partitioned();
  facts.requires_session = entity.options.requires_session;
  facts.supports_ordering = entity.options.support_ordering;
  if (!entity.is_sub_queue())
    facts.parent = entity.role == Role::subscription ? entity.top->id : EntityId::none;

  for (Entity* child : {entity.dead_letters, entity.transfers}) {
    if (child == nullptr) continue;
    child->top = entity.top;
    child->path = entity.path + std::string(child == entity.transfers ? transfer_suffix : dead_letter_suffix);
    history_.entities[index_of(child->id)].parent = entity.id;
    publish_facts(*child);
  }
}

Caller Broker::caller(const Client* client, const Rights& rights) {
  Caller caller{.client = client, .has_all_rights = false};
  for (const auto& [right, path] : rights.grants) {
    caller.has_all_rights |= right == Right::manage && path.empty();
    caller.grants.emplace_back(right, path.empty() ? EntityId::none : resolve(path));
  }
  return caller;
}

// AUTH-3, AUTH-5
bool Broker::has_right(const Caller& caller, Right right, const Entity& entity) {
  // A deleted subscription still points to its topic, which has no say over a queue of the same name.
  const Entity& top = entity.main->exists ? *entity.top : entity;
  return caller.has_all_rights || std::ranges::any_of(caller.grants, [&](const auto& grant) {
           return (grant.first == right || grant.first == Right::manage) &&
                  (grant.second == EntityId::none || grant.second == top.id);
         });
}

Refusal Broker::check_access(const Entity& entity, Right right, const Caller& caller) {
  const bool is_under_topic =
      entity.main->role == Role::topic && entity.main->dead_letters == &entity;  // DLQ-1
  if (!entity.main->exists || is_under_topic) {
    return {Error::messaging_entity_not_found, "there is no such entity (ENT-11)"};
  }
  if (!has_right(caller, right, entity))
    return {Error::unauthorized_access, "the client lacks the right (AUTH-6)"};
  return {};
}

}  // namespace brokersim
