// Reads the Config.json of Microsoft's Service Bus emulator.
#include <algorithm>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/declarations.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {
namespace {

/// The key of the array that holds each kind of resource, and the kind that has this key.
struct Level {
  std::string_view key;
  Resource resource;
  Resource parent;
};

constexpr std::array levels{Level{"Queues", Resource::queue, Resource::service_bus},
                            Level{"Topics", Resource::topic, Resource::service_bus},
                            Level{"Subscriptions", Resource::subscription, Resource::topic},
                            Level{"Rules", Resource::rule, Resource::subscription}};

/// The emulator's defaults, where they differ from Azure's, under the properties that are given.
Json properties_of(const Json& item, Resource resource, Notes& notes) {
  const Json& given = item["Properties"];
  std::vector<Json> members(given.members().begin(), given.members().end());
  const auto assume = [&](const char* key, const char* value) {
    if (!given[key].is_empty()) return;
    members.push_back({Json::Kind::text, value, item.where, key});
    notes.add(item.where, fmt::format("{} is not given, so it is the emulator's default, {}", key, value));
  };
  using enum Resource;
  if (resource == queue || resource == topic || resource == subscription)
    assume("DefaultMessageTimeToLive", "PT1H");
  if (resource == queue || resource == topic) assume("DuplicateDetectionHistoryTimeWindow", "PT20S");
  if (resource == queue || resource == subscription) assume("MaxDeliveryCount", "3");
  Json properties = Json::of_object(std::move(members));
  properties.where = item.where;
  return properties;
}

void read_item(const Json& item, Resource resource, std::vector<std::string> names,
               std::vector<Declaration>& declarations, Notes& notes) {
  const std::string noun = "a " + std::string(name_of(resource));
  names.push_back(item.require("Name", noun).string());
  // The emulator's namespace has no tier, so nothing is declared of it.
  declarations.push_back({resource,
                          names,
                          item.where,
                          properties_of(item, resource, notes),
                          {},
                          resource == Resource::service_bus});
  std::vector<std::string_view> keys{"Name", "Properties"};
  for (const Level& level : levels) {
    if (level.parent != resource) continue;
    keys.push_back(level.key);
    for (const Json& child : item[level.key].items())
      read_item(child, level.resource, names, declarations, notes);
  }
  for (const Json& member : item.members()) {
    if (std::ranges::find(keys, folded(member.key), folded) != keys.end()) continue;
    notes.add(member.where,
              fmt::format("skipped {}, which is not a key of {}; {}", loading::quote(member.key), noun,
                          loading::choose_from(member.key, keys)));
  }
}

}  // namespace

std::vector<Declaration> read_emulator_config(const Json& config, Notes& notes) {
  const Json& user = config["UserConfig"];
  if (user["Namespaces"].is_null()) {
    const auto members = user.members();
    const auto meant =
        std::ranges::find_if(members, [](const Json& each) { return folded(each.key) != "logging"; });
    const bool has_other = meant != members.end() && folded(meant->key) != "namespaces";
    throw BadInput(
        has_other ? meant->where : user.where,
        "the emulator's UserConfig has no \"Namespaces\"" +
            (has_other ? ", but " + loading::quote(meant->key) + ", which the emulator does not read" : ""),
        R"(write "Namespaces": [{"Name": ..., "Queues": [...], "Topics": [...]}])");
  }
  std::vector<Declaration> declarations;
  for (const Json& item : user["Namespaces"].items())
    read_item(item, Resource::service_bus, {}, declarations, notes);
  return declarations;
}

}  // namespace brokersim::importing
