#include "sim/import/properties.hpp"

#include <algorithm>
#include <unordered_map>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "models/broker/rule.hpp"
#include "sim/scenario/keys.hpp"

namespace brokersim::importing {
namespace {

using Kind = Json::Kind;
using loading::KeyInfo;
using loading::Node;
using loading::quote;

/// `lockduration` for `lock_duration`: Azure's name, folded.
std::string azure_name(std::string_view key) {
  std::string name = folded(key);
  std::erase(name, '_');
  return name;
}

bool is_among(const Json& property, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, folded(property.key)) != names.end();
}

/// Notes a property that is not imported. `known` are the names that it may be a slip for.
void skip(const Json& property, std::string_view owner, Notes& notes, const loading::Names& known = {}) {
  if (property.is_empty()) return;
  if (is_among(property,
               {"accessedat", "compatibilitylevel", "countdetails", "createdat", "entityavailabilitystatus",
                "messagecount", "metricid", "provisioningstate", "requirespreprocessing",
                "servicebusendpoint", "sizeinbytes", "subscriptioncount", "updatedat"})) {
    return notes.list(property.where, "skipped, as they only report Azure's own state", property.key);
  }
  const std::string guess = suggestion(property.key, known);
  notes.add(property.where, fmt::format("skipped {}: the model of a {} has no such property{}",
                                        quote(property.key), owner, guess.empty() ? "" : "; " + guess));
}

/// False for null and empty text, which ask for the default, and for what is not known.
bool is_given(const Json& value, Notes& notes) {
  if (value.is(Kind::fault)) value.refuse_kind("");
  if (!value.is(Kind::unknown)) return !value.is_null() && !(value.is(Kind::text) && value.is_empty());
  notes.add(value.where, fmt::format("{} is left at its default, as {}; {}", value.key, value.problem->cause,
                                     value.problem->remedy));
  return false;
}

/// The object, or nothing if it is not known.
const Json& known(const Json& object, Notes& notes) {
  static const Json nothing;
  return is_given(object, notes) ? object : nothing;
}

// Entities

struct Property {
  const KeyInfo* key;
  std::string unit;
};

struct Properties {
  std::unordered_map<std::string, Property> by_name;
  std::vector<std::string> spellings;
  std::vector<std::pair<std::string, std::string>> defaults;

  explicit Properties(Role role) : defaults(loading::entity_keys(role).values({})) {
    for (const KeyInfo& key : loading::entity_keys(role).keys()) {
      std::string name;
      for (std::size_t i = 0; i < key.name.size(); ++i)
        name +=
            key.name[i] != '_' ? key.name[i] : absl::ascii_toupper(static_cast<unsigned char>(key.name[++i]));
      const bool is_size = key.form.kind == "size";
      const bool is_quota = key.name == "max_size";
      if (is_size) name += is_quota ? "InMegabytes" : "InKilobytes";
      by_name[folded(name)] = {&key, !is_size ? "" : is_quota ? "MB" : "KB"};
      spellings.push_back(name);
    }
  }
};

const Properties& properties_of(Role role) {
  static const std::array all{Properties(Role::queue), Properties(Role::topic),
                              Properties(Role::subscription)};
  return all[role == Role::queue ? 0 : role == Role::topic ? 1 : 2];
}

/// People and tools write "for ever" as any number of days near .NET's largest.
bool is_endless(const std::string& duration) {
  const std::size_t start = duration.starts_with('P') ? 1 : 0;
  const std::size_t end = duration.find_first_of(start == 1 ? "D" : ".");
  double days = 0;
  return end != std::string::npos && absl::SimpleAtod(duration.substr(start, end - start), &days) &&
         days > 106'750;
}

/// The value as a scenario would write it.
std::string written(const Json& value, const Property& property, Notes& notes) {
  const loading::Form& form = property.key->form;
  if (form.kind == "flag") return value.truth() ? "true" : "false";
  if (form.kind == "integer" || form.kind == "size") return std::to_string(value.integer()) + property.unit;
  std::string text(absl::StripAsciiWhitespace(value.string()));
  if (form.kind == "duration") return is_endless(text) ? "never" : text;
  const auto choice = std::ranges::find(form.choices, azure_name(text), azure_name);
  if (choice != form.choices.end()) return std::string(*choice);
  for (const char* passing : {"creating", "deleting", "renaming", "restoring", "unknown"}) {
    if (folded(text) != passing) continue;
    notes.add(value.where, "the status " + quote(text) + " is taken as Active");
    return "active";
  }
  return text;
}

/// Azure accepts or exports some values that a scenario refuses, or would take in another sense.
void adjust(EntityOptions& options, const NamespaceOptions& service_bus, const Node& node, Notes& notes) {
  const auto change = [&]<class T>(bool is_needed, const char* key, T& value, const T& to,
                                   const char* reason) {
    if (!is_needed) return;
    notes.add(node.at(key).where,
              fmt::format("{} is {}, not {}: {}", key, to_string(to), to_string(value), reason));
    value = to;
  };
  const Tier tier = service_bus.tier;
  const bool is_premium = tier == Tier::premium;
  if (is_premium && service_bus.partitions == 1 && std::exchange(options.enable_partitioning, false)) {
    notes.add(node.at("enable_partitioning").where,
              "skipped enablePartitioning: Premium partitions a namespace, not an entity (PART-1)");
  }
  Bytes& size = options.max_size;
  const std::int64_t parts = is_premium ? service_bus.partitions : options.enable_partitioning ? 16 : 1;
  change(parts > 1 && size > (is_premium ? 80_GB : 5_GB) && size.count % (1_GB * parts).count == 0,
         "max_size", size, Bytes{size.count / parts}, "Azure reports the sum of all partitions");

  Bytes& message = options.max_message_size;
  if (tier != Tier::ideal) {
    const Bytes usual = is_premium ? 1_MB : 256_KB;
    change(message != Bytes{} && (is_premium ? message < usual : message != usual), "max_message_size",
           message, usual, "the tier does not allow that size (ENT-2)");
    if (message == usual) message = {};
  }

  Duration& ttl = options.default_message_time_to_live;
  change(tier == Tier::basic && ttl != forever && ttl > 14 * 24h, "default_message_time_to_live", ttl,
         Duration(14 * 24h), "that is the ceiling on Basic (ENT-5)");
  Duration& lock = options.lock_duration;
  change(lock > 0s && lock < 5s, "lock_duration", lock, Duration(5s),
         "the model keeps the documented minimum (ENT-6)");
  Duration& window = options.duplicate_detection_history_time_window;
  change(window < 20s, "duplicate_detection_history_time_window", window, Duration(20s),
         "the model keeps the documented minimum (ENT-6)");
  change(window > 7 * 24h && !options.requires_duplicate_detection, "duplicate_detection_history_time_window",
         window, Duration(7 * 24h), "that is the longest window, and detection is off");
}

// Rules

/// The text, with a note if it has stand-ins.
std::string text_or_stand_in(const Json& value, Notes& notes) {
  if (!value.is(Kind::unknown)) return value.string();
  notes.add(value.where, fmt::format("{} holds a placeholder, {}, as {}; {}", value.key, quote(value.text),
                                     value.problem->cause, value.problem->remedy));
  return unmarked(value.text);
}

/// The `sqlExpression` of a filter or an action. Its value is empty if there is none.
Entry sql_entry(const Json& owner, const std::string& key, Notes& notes) {
  for (const Json& member : owner.members()) {
    if (!is_among(member, {"sqlexpression"})) skip(member, "rule", notes, {"sqlExpression"});
  }
  const Json& expression = owner["sqlExpression"];
  const std::string text(absl::StripAsciiWhitespace(text_or_stand_in(expression, notes)));
  if (text.empty()) return {key};
  if (!expression.is(Kind::unknown)) return {key, yaml_quoted(text), expression.where};
  const RuleOptions trial{
      .name = "trial", .sql = key == "sql" ? text : "1=1", .action = key == "sql" ? "" : text};
  if (std::holds_alternative<Rule>(compile_rule(trial)))
    return {key, yaml_quoted(text), expression.where, {}, "placeholder: a part of it is not known"};
  notes.add(expression.where, key == "sql" ? "a filter that is not known is taken to match every message"
                                           : "skipped an action that is not known");
  return {key, key == "sql" ? yaml_quoted("1=1") : "", expression.where, {}, "placeholder: it is not known"};
}

Entry correlation_entry(const Json& filter, Notes& notes) {
  const std::vector<KeyInfo>& keys =
      *std::ranges::find(loading::rule_keys().keys(), "correlation", &KeyInfo::name)->form.keys;
  Entry entry{"correlation", "", filter.where};
  for (const Json& member : filter.members()) {
    const std::string name = is_among(member, {"label"})                   ? "subject"
                             : is_among(member, {"applicationproperties"}) ? "properties"
                                                                           : folded(member.key);
    const auto key = std::ranges::find(keys, name, [](const KeyInfo& each) { return azure_name(each.name); });
    if (key == keys.end() || member.is_empty()) {
      skip(member, "correlation filter", notes);
    } else if (name != "properties") {
      entry.children.push_back(
          {std::string(key->name), yaml_text(text_or_stand_in(member, notes)), member.where});
    } else {
      Entry& properties = entry.children.emplace_back(Entry{name, "", member.where});
      for (const Json& each : member.members()) {
        const std::string text = text_or_stand_in(each, notes);
        const bool is_text = each.is(Kind::text) || each.is(Kind::unknown);
        properties.children.push_back({each.key, is_text ? yaml_quoted(text) : each.dump(), each.where});
      }
    }
  }
  return entry;
}

}  // namespace

std::string unmarked(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '{' || letter == '}'; });
  return text;
}

Entries namespace_entries(const Declaration& declaration, NamespaceOptions& options, Notes& notes) {
  const Json& sku = known(declaration.sku, notes);
  const Json& properties = known(declaration.properties, notes);
  // Templates from 2015 have the name StandardSku beside the tier Standard.
  const auto names_tier = [&](const char* key) { return named<Tier>(folded(sku[key].text)).has_value(); };
  const Json& name =
      !sku.is(Kind::object) ? sku : sku[!names_tier("name") && names_tier("tier") ? "tier" : "name"];
  options.tier = Tier::standard;
  if (name.is(Kind::unknown) || name.is_empty()) {
    notes.add(declaration.where, "the namespace's sku is not known, so its tier is taken to be Standard");
  } else {
    options.tier = named<Tier>(folded(name.string())).value_or(Tier::ideal);
    if (options.tier == Tier::ideal) name.refuse_kind("Basic, Standard or Premium");
  }
  Entries entries{{"tier", std::string(name_of(options.tier)), name.where}};
  const auto add_count = [&](const char* key, const Json& value, std::int64_t& count) {
    if (options.tier != Tier::premium || !is_given(value, notes) || value.integer() <= 1) return;
    count = value.integer();
    entries.push_back({key, std::to_string(count), value.where});
  };
  if (sku.is(Kind::object)) add_count("messaging_units", sku["capacity"], options.messaging_units);
  for (const Json& property : properties.members()) {
    if (is_among(property, {"premiummessagingpartitions"})) {
      add_count("partitions", property, options.partitions);
    } else {
      skip(property, "namespace", notes);
    }
  }
  return entries;
}

Entries entity_entries(const Json& properties, Role role, const NamespaceOptions& service_bus,
                       const FindDestination& find_destination, Notes& notes) {
  const Properties& all = properties_of(role);
  Node node{.kind = Node::Kind::map, .where = properties.where};
  Entries links;
  for (const Json& value : known(properties, notes).members()) {
    const auto found = all.by_name.find(folded(value.key));
    if (found == all.by_name.end()) {
      skip(value, name_of(role), notes, {all.spellings.begin(), all.spellings.end()});
      continue;
    }
    const std::string key(found->second.key->name);
    if (found->second.key->form.kind == "text") {
      if (!value.is_empty()) links.push_back({key, yaml_text(find_destination(value)), value.where});
    } else if (is_given(value, notes)) {
      Node& child = node.children.emplace_back(Node::scalar(written(value, found->second, notes)));
      child.key = key;
      child.where = value.where;
      child.column = static_cast<int>(node.children.size());  // or the reader hears one fault a line
    }
  }
  if (node.children.empty()) return links;
  EntityOptions options;
  loading::Reader reader;
  loading::entity_keys(role).read(node, options, reader);
  reader.throw_problems();
  adjust(options, service_bus, node, notes);
  Entries entries;
  for (const auto& value : loading::entity_keys(role).values(options)) {
    if (std::ranges::find(all.defaults, value) == all.defaults.end())
      entries.push_back({value.first, value.second, node.at(value.first).where});
  }
  entries.insert(entries.end(), links.begin(), links.end());
  return entries;
}

Entry rule_entry(const Json& declared, Notes& notes) {
  const Json& properties = known(declared, notes);
  // Before 2017, a rule's SQL filter was its `filter`.
  const Json& sql =
      known(properties["sqlFilter"].is_null() ? properties["filter"] : properties["sqlFilter"], notes);
  const Json& correlation = known(properties["correlationFilter"], notes);
  const Json& type = known(properties["filterType"], notes);
  const bool correlates = type.is_null() ? sql.is_empty() && !correlation.is_empty()
                                         : folded(type.string()).starts_with("correlation");
  if (!correlates && !type.is_null() && !folded(type.text).starts_with("sql"))
    type.refuse_kind("SqlFilter or CorrelationFilter");
  for (const Json& member : properties.members()) {
    if (!is_among(member, {"filtertype", "sqlfilter", "filter", "correlationfilter", "action"}))
      skip(member, "rule", notes, {"filterType", "sqlFilter", "correlationFilter", "action"});
  }
  if (const Json& other = correlates ? sql : correlation; !other.is_empty())
    notes.add(other.where, fmt::format("skipped {}: the rule's filterType is the other one", other.key));

  Entry filter = correlates ? correlation_entry(correlation, notes) : sql_entry(sql, "sql", notes);
  if (!correlates && filter.value.empty()) {
    notes.add(declared.where, "a rule without a filter is taken to match every message");
    filter.value = yaml_quoted("1=1");
  }
  const Entry action = sql_entry(known(properties["action"], notes), "action", notes);
  if (!correlates && action.value.empty()) return filter;
  Entry rule{.where = filter.where, .children = {std::move(filter)}};
  if (!action.value.empty()) rule.children.push_back(action);
  return rule;
}

}  // namespace brokersim::importing
