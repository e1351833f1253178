#include "sim/scenario/paths.hpp"

#include <algorithm>

#include "models/base/text.hpp"
#include "models/broker/paths.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

const std::string transfer_dead_letters = std::string(transfer_suffix) + std::string(dead_letter_suffix);

/// Reports a missing entity, and suggests among those whose role is not `unfit`.
[[noreturn]] void refuse_missing(const Node& node, std::string cause, std::string_view path, Role unfit,
                                 Reader& reader) {
  if (!entities_are_missing(reader)) {
    reader.report_unknown(node, std::move(cause), path, [&] {
      std::vector<std::string> paths;
      for (const EntityDescription& entity : reader.scenario.entities) {
        if (entity.role != unfit) paths.push_back(entity.path());
      }
      return paths;
    });
  }
  give_up();
}

/// Why no receiver can be opened on the entity's sub-queue, or with no `suffix` on the entity itself.
std::optional<Problem> obstacle(const EntityDescription& entity, std::string_view suffix) {
  const auto because = [&](const std::string& cause, std::string remedy) {
    return Problem{{}, quote(entity.path()) + cause, std::move(remedy)};
  };
  if (entity.role == Role::topic && suffix != transfer_dead_letters) {  // TX-7
    return because(" is a topic, which has no receivers",
                   "receive from a subscription: " + entity.name + "/NAME");
  }
  if (const std::string& to = entity.options.forward_to; suffix.empty() && !to.empty()) {
    return because(" forwards its messages, so it has no receivers (FWD-3)", "receive where they go: " + to);
  }
  if (const std::string& to = entity.options.forward_dead_lettered_messages_to;
      suffix == dead_letter_suffix && !to.empty()) {
    return because(" forwards its dead letters, so they have no receivers (FWD-21)",
                   "receive where they go: " + to);
  }
  return std::nullopt;
}

/// The places of the entities that a pattern matches, in the order of their declaration.
std::vector<std::size_t> places_matching(std::string_view pattern, const Reader& reader) {
  const std::string start = folded(pattern.substr(0, pattern.find('*')));
  std::vector<std::size_t> places;
  for (auto entry = reader.entity_places.lower_bound(start);
       entry != reader.entity_places.end() && entry->first.starts_with(start); ++entry) {
    if (matches_pattern(pattern, entry->first)) places.push_back(entry->second);
  }
  std::ranges::sort(places);
  return places;
}

}  // namespace

const EntityDescription* find_entity(const Reader& reader, std::string_view path) {
  auto place = reader.entity_places.find(folded(path));
  if (place == reader.entity_places.end()) place = reader.entity_places.find(folded(short_path(path)));
  return place == reader.entity_places.end() ? nullptr : &reader.scenario.entities[place->second];
}

std::string path_of(const Node& node, const Reader& reader) {
  return usual_path(text_of(node),
                    [&](std::string_view name) { return reader.entity_places.contains(folded(name)); });
}

bool entities_are_missing(const Reader& reader) {
  return reader.failed({"queues", "topics", "subscriptions"});
}

std::string destination_of(const Node& node, const std::string& path, Reader& reader) {
  const EntityDescription* entity = find_entity(reader, path);
  if (entity == nullptr) {
    refuse_missing(node, "there is no queue or topic " + quote(path), path, Role::subscription, reader);
  }
  if (entity->role == Role::subscription) {
    refuse(node, quote(path) + " is a subscription, not a queue or topic", "use its topic, " + entity->topic);
  }
  return entity->name;
}

Type<std::string> destination() {
  return {{"path"}, [](Node& node, Reader& reader) { return destination_of(node, text_of(node), reader); }};
}

std::vector<std::string> sources_of(const Node& node, Reader& reader) {
  std::string owner = path_of(node, reader);
  const std::string suffix(owner.ends_with(transfer_dead_letters) ? std::string_view(transfer_dead_letters)
                           : is_dead_letter_queue(owner)          ? dead_letter_suffix
                                                                  : "");
  owner.resize(owner.size() - suffix.size());
  if (owner.find('*') == std::string::npos) {
    const EntityDescription* entity = find_entity(reader, owner);
    if (entity == nullptr) {
      refuse_missing(node, "there is no queue or subscription " + quote(owner), owner, Role::topic, reader);
    }
    if (const auto problem = obstacle(*entity, suffix)) refuse(node, problem->cause, problem->remedy);
    return {entity->path() + suffix};
  }
  std::vector<std::string> sources;
  for (const std::size_t place : places_matching(owner, reader)) {
    const EntityDescription& entity = reader.scenario.entities[place];
    if (entity.role != Role::topic && !obstacle(entity, suffix)) sources.push_back(entity.path() + suffix);
  }
  if (!sources.empty()) return sources;
  if (entities_are_missing(reader)) give_up();
  refuse(node, "the pattern " + node.describe() + " matches nothing that can be received from",
         "match a queue or a topic/subscription that does not forward");
}

bool is_dead_letter_queue(std::string_view source) { return source.ends_with(dead_letter_suffix); }

}  // namespace brokersim::loading
