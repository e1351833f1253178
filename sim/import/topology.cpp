#include "sim/import/topology.hpp"

#include <algorithm>
#include <unordered_map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/properties.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {
namespace {

using loading::quote;

bool has_stand_in(const std::string& name) { return name.find_first_of("{}") != std::string::npos; }

std::string namespace_of(const Declaration& declaration) { return unmarked(declaration.names.front()); }

/// The folded name of the namespace to import.
std::string choose_namespace(const std::vector<Declaration>& declarations,
                             const std::optional<std::string>& wanted, const Location& source, Notes& notes) {
  std::map<std::string, std::string> spellings;
  for (const Declaration& each : declarations) {
    if (each.resource != Resource::service_bus && !each.existing)
      spellings.emplace(folded(namespace_of(each)), namespace_of(each));
  }
  if (spellings.empty()) {
    throw BadInput(source, "no Service Bus queue or topic is declared",
                   "name the file that declares them, or give --parameters if parameters list them");
  }
  std::vector<std::string> names;
  for (const auto& [key, name] : spellings) {
    if (names.size() < 100) names.push_back(name);
  }
  const std::string choices = "give --namespace with one of: " + absl::StrJoin(names, ", ");
  if (!wanted && spellings.size() > 1)
    throw BadInput(source, fmt::format("there are {} namespaces, and a scenario has one", spellings.size()),
                   choices);
  std::string chosen = wanted ? folded(*wanted) : spellings.begin()->first;
  if (!spellings.contains(chosen))
    throw BadInput(source, "no namespace " + quote(*wanted) + " has entities", choices);
  for (const Declaration& each : declarations) {
    if (folded(namespace_of(each)) != chosen && !each.existing)
      notes.list(each.where, "skipped, as other namespaces", namespace_of(each));
  }
  return chosen;
}

/// The name as a scenario has it.
std::string usable_name(std::string name, Resource resource) {
  const bool is_top = resource == Resource::queue || resource == Resource::topic;
  if (resource == Resource::rule && folded(name) == "$default") return "$Default";
  if (is_top) std::ranges::replace(name, '~', '/');  // as a template writes a slash
  // Azure puts dollar signs into the names of JMS clients' subscriptions.
  if (!has_stand_in(name) && (resource != Resource::subscription || name.find('$') == std::string::npos))
    return name;
  name = unmarked(name);
  const auto is_plain = [](unsigned char letter) { return absl::ascii_isalnum(letter); };
  std::ranges::replace_if(
      name,
      [&](char letter) {
        return !is_plain(static_cast<unsigned char>(letter)) && letter != '.' && letter != '_' &&
               !(is_top && letter == '/');
      },
      '-');
  name.erase(0, name.size() - std::min<std::size_t>(name.size(), is_top ? 260 : 50));
  name.erase(name.begin(), std::ranges::find_if(name, is_plain));
  while (!name.empty() && !is_plain(static_cast<unsigned char>(name.back()))) name.pop_back();
  return name;
}

struct Item {
  Resource resource;
  std::string name;
  std::string path;
  Location where;
  bool has_made_up_name = false;
  const Declaration* declaration = nullptr;  ///< none for a placeholder
  std::vector<Item*> children;
};

class Topology {
 public:
  explicit Topology(Notes& notes) : notes_(notes) {}

  void add(const Declaration& declaration) {
    if (declaration.resource == Resource::service_bus) {
      if (!declaration.existing) namespace_ = &declaration;
      return;
    }
    constexpr std::array parents{Resource::topic, Resource::subscription};
    Item* item = &root_;
    for (std::size_t level = 1; level < declaration.names.size(); ++level) {
      const bool is_own = level + 1 == declaration.names.size();
      item = &child(*item, is_own ? declaration.resource : parents[level - 1], declaration.names[level],
                    declaration.where);
    }
    if (declaration.existing) return;
    if (item->declaration != nullptr) {
      notes_.add(item->where, fmt::format("skipped {}: it is declared again at {}", describe(*item),
                                          to_string(declaration.where)));
    }
    item->declaration = &declaration;
    item->name = usable_name(declaration.names.back(), declaration.resource);
    item->where = declaration.where;
  }

  Entries entries() {
    Entry service_bus{"namespace"};
    if (namespace_ != nullptr) {
      service_bus.where = namespace_->where;
      service_bus.children = namespace_entries(*namespace_, options_, notes_);
    } else {
      notes_.add(
          Location(*root_.children.front()->where.file, 0),
          "no tier is declared, so it is `ideal`, with no capacity limit; set namespace.tier to change that");
    }
    Entry queues{"queues"};
    Entry topics{"topics"};
    // The list grows by the placeholders for forwarding targets.
    for (std::size_t i = 0; i < root_.children.size(); ++i) {
      const Item& item = *root_.children[i];
      (item.resource == Resource::queue ? queues : topics).children.push_back(entry_of(item));
    }
    Entries all;
    for (Entry* part : {&service_bus, &queues, &topics}) all.push_back(std::move(*part));
    return all;
  }

 private:
  static std::string describe(const Item& item) {
    return fmt::format("the {} {}", name_of(item.resource), quote(item.path));
  }

  static std::string key_of(const Item& parent, Resource resource, const std::string& name) {
    return folded(fmt::format("{}:{}:{}", index_of(resource), parent.path, name));
  }

  Item& child(Item& parent, Resource resource, const std::string& written, const Location& where) {
    const std::string name = usable_name(written, resource);
    const auto [place, is_new] = items_.try_emplace(key_of(parent, resource, name));
    Item& item = place->second;
    if (!is_new) return item;
    item = {resource, name, &parent == &root_ ? name : parent.path + "/" + name, where,
            has_stand_in(written)};
    parent.children.push_back(&item);
    if (item.has_made_up_name) {
      notes_.add(
          where,
          fmt::format(
              "the name of {} is a placeholder for {}; a parameter's value can be given with --parameters",
              describe(item), quote(written)));
    } else if (resource == Resource::subscription && name != written) {
      notes_.add(where, fmt::format("{} is renamed from {}", describe(item), quote(written)));
    }
    return item;
  }

  /// A target may be a name in any case, or an address such as sb://shop.servicebus.windows.net/orders.
  std::string destination(const Json& property) {
    const bool is_known = !property.is(Json::Kind::unknown);
    std::string path(absl::StripAsciiWhitespace(is_known ? property.string() : property.text));
    if (const std::size_t scheme = path.find("://"); scheme != std::string::npos)
      path.erase(0, path.find('/', scheme + 3));
    path.erase(0, path.find_first_not_of('/'));
    path.erase(path.find_last_not_of('/') + 1);
    const auto topic = items_.find(key_of(root_, Resource::topic, usable_name(path, Resource::topic)));
    return topic != items_.end() ? topic->second.name
                                 : child(root_, Resource::queue, path, property.where).name;
  }

  Entry entry_of(const Item& item) {
    Entry entry{.where = item.where};
    if (item.resource == Resource::rule && item.declaration != nullptr) {
      entry = rule_entry(item.declaration->properties, notes_);
    } else if (item.declaration != nullptr) {
      const Role role = *named<Role>(name_of(item.resource));
      entry.children = entity_entries(
          item.declaration->properties, role, options_,
          [&](const Json& property) { return destination(property); }, notes_);
    } else {
      notes_.add(
          item.where,
          describe(item) + " is referred to but not declared, so it is a placeholder with Azure's defaults");
      if (item.resource == Resource::rule) entry.value = yaml_quoted("1=1");
      entry.comment = "placeholder: it is referred to but not declared";
    }
    entry.key = item.name;
    if (!entry.where.file) entry.where = item.where;
    if (item.has_made_up_name) entry.comment = "placeholder: its name is not known";
    add_children(item, entry);
    return entry;
  }

  void add_children(const Item& item, Entry& entry) {
    if (item.children.empty()) return;
    Entry list{item.resource == Resource::topic ? "subscriptions" : "rules"};
    for (const Item* each : item.children) list.children.push_back(entry_of(*each));
    if (item.resource == Resource::subscription) {
      const auto usual = std::ranges::find(list.children, "$Default", &Entry::key);
      if (usual == list.children.end()) {
        notes_.add(item.where, "a subscription's declared rules are taken to replace $Default (RULE-1)");
      } else if (list.children.size() == 1 && usual->value == yaml_quoted("1=1") && usual->comment.empty()) {
        return;
      }
    }
    entry.children.push_back(std::move(list));
  }

  Notes& notes_;
  const Declaration* namespace_ = nullptr;
  NamespaceOptions options_;
  Item root_{Resource::service_bus};
  std::unordered_map<std::string, Item> items_;  ///< by kind and folded path
};

}  // namespace

Entries topology_entries(const std::vector<Declaration>& declarations,
                         const std::optional<std::string>& wanted, const Location& source, Notes& notes) {
  const std::string chosen = choose_namespace(declarations, wanted, source, notes);
  Topology topology(notes);
  for (const Declaration& each : declarations) {
    if (folded(namespace_of(each)) == chosen) topology.add(each);
  }
  return topology.entries();
}

}  // namespace brokersim::importing
