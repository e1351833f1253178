#include "sim/scenario/expand.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/scenario/limits.hpp"

namespace brokersim::loading {
namespace {

using Kind = Node::Kind;

/// The maps whose keys are names that the user chose. Their items, and those of lists, may have a `for`.
constexpr auto collections =
    spelled("queues", "topics", "subscriptions", "rules", "categories", "producers", "consumers");

/// What follows a `$`. The name is empty where the `$` is only text.
struct Reference {
  std::string_view name;
  std::size_t length = 1;

  explicit Reference(std::string_view text) {
    if (const std::size_t close = text.starts_with("${") ? text.find('}') : text.npos; close != text.npos) {
      name = text.substr(2, close - 2);
      length = name.empty() ? 1 : close + 1;
      return;
    }
    const auto letter = [&] { return static_cast<unsigned char>(text[length]); };
    while (length < text.size() && (absl::ascii_isalpha(letter()) || letter() == '_' ||
                                    (length > 1 && absl::ascii_isdigit(letter())))) {
      ++length;
    }
    name = text.substr(1, length - 1);
  }

  [[nodiscard]] bool is_azures() const {
    const std::string word = folded(name);
    return word == "default" || word == "deadletterqueue" || word == "transfer";
  }
};

/// A variable of a `for`, inside those of the loops around it.
struct Binding {
  std::string_view name;
  Node value;
  const Binding* outer;
};

/// A child as written, in one turn of its `for`.
struct Instance {
  const Node* child;
  std::string written;  ///< its key, or its index in a list
  const Binding* scope;
  std::optional<std::string> name;  ///< none if it has been refused
  std::size_t turns = 1;            ///< of its `for`; set on the first turn
};

class Expander {
 public:
  explicit Expander(Reader& reader) : reader_(reader) {}

  Node run(const Node& root, const Node& params, const Overrides& overrides,
           std::span<const std::string_view> keys) {
    for (const Node& param : params.children) {
      params_[param.key].value = &param;
      param_names_.push_back(param.key);
    }
    Overrides rest;
    for (const Override& each : overrides) {
      if (auto inner = each.inside("params"); inner && inner->path.empty() && each.value->is_map()) {
        for (const Node& child : each.value->children) set_param({child.key, &child, true}, {});
      } else if (inner) {
        set_param(*inner, {});
      } else if (params_.contains(each.first_key()) ||
                 std::ranges::find(keys, each.first_key()) == keys.end()) {
        set_param(each, keys);
      } else {
        rest.push_back(each);
      }
    }
    return expand(root, nullptr, std::move(rest), Place::value);
  }

 private:
  enum class Place : std::uint8_t { value, collection, item };

  struct Param {
    const Node* value = nullptr;
    Overrides overrides;
    bool in_use = false;
  };

  void set_param(const Override& setting, std::span<const std::string_view> keys) {
    const std::string_view name = setting.first_key();
    if (const auto param = params_.find(name); param != params_.end()) {
      param->second.overrides.push_back(*setting.inside(name));
      return;
    }
    std::vector<std::string_view> known = param_names_;
    known.insert(known.end(), keys.begin(), keys.end());
    reader_.report(*setting.value,
                   quote(name) + (keys.empty() ? " is not a param" : " is not a param or a key"),
                   choose_from(name, known));
  }

  void spend(std::size_t values, const Node& node) {
    if (values > limits::expanded_values - spent_) {
      refuse(node, fmt::format("the scenario expands past the limit of {} values", limits::expanded_values),
             "repeat fewer items");
    }
    spent_ += values;
  }

  /// The value of a variable or param, or a bad node. Nothing for Azure's own `$` words.
  std::optional<Node> look_up(const Reference& reference, const Node& user, const Binding* scope,
                              const Overrides& deeper = {}, Place place = Place::value) {
    for (const Binding* binding = scope; binding != nullptr; binding = binding->outer) {
      if (binding->name != reference.name) continue;
      if (!binding->value.children.empty()) return expand(binding->value, scope, deeper, place);
      return deeper.empty() ? binding->value : expand(Node{}, scope, deeper, place);
    }
    if (const auto found = params_.find(reference.name); found != params_.end()) {
      Param& param = found->second;
      if (param.in_use) {
        reader_.report(user, "the param " + quote(reference.name) + " is defined by itself",
                       "give it a value");
        return Node{.kind = Kind::bad};
      }
      Overrides overrides = param.overrides;
      overrides.insert(overrides.end(), deeper.begin(), deeper.end());
      reader_.varied.insert(user.key);
      param.in_use = true;
      ++in_params_;
      Node value = expand(*param.value, scope, std::move(overrides), place);
      --in_params_;
      param.in_use = false;
      return value;
    }
    if (reference.name.empty() || reference.is_azures()) return std::nullopt;
    if (reader_.wants_remedy(user)) {
      std::vector<std::string_view> known = param_names_;
      for (const Binding* each = scope; each != nullptr; each = each->outer) known.push_back(each->name);
      const std::string_view meant = closest(reference.name, known);
      reader_.report(
          user, quote("$" + std::string(reference.name)) + " is not a param or the variable of a `for`",
          meant.empty() ? "declare it, write ${name} next to other letters, or $$ for a dollar sign"
                        : "did you mean $" + std::string(meant) + "?");
    }
    return Node{.kind = Kind::bad};
  }

  std::optional<std::string> substitute(std::string_view text, const Node& user, const Binding* scope) {
    std::string result;
    for (std::size_t at = text.find('$'); at != text.npos; at = text.find('$')) {
      result += text.substr(0, at);
      text.remove_prefix(at);
      const Reference reference(text);
      const std::optional<Node> value = look_up(reference, user, scope);
      if (value && !value->is_scalar()) {
        if (!value->is_bad()) {
          reader_.report(user,
                         quote(text.substr(0, reference.length)) + " is " + value->describe() +
                             ", which cannot be part of a text",
                         "use it as a whole value");
        }
        return std::nullopt;
      }
      if (value) spend(value->text.size() / 100, user);
      result += value ? std::string_view(value->text) : text.substr(0, reference.length);
      text.remove_prefix(text.starts_with("$$") ? 2 : reference.length);
    }
    return result += text;
  }

  Node expand(const Node& written, const Binding* scope, Overrides overrides, Place place) {
    const Node& node = overridden(written, overrides);
    spend(node.weight(), node);
    if (++depth_ > 2 * limits::nesting) {
      refuse(node, fmt::format("values nest deeper than the limit of {} levels", limits::nesting),
             "use fewer params and aliases inside each other");
    }
    Node result = expand_value(node, scope, overrides, place);
    --depth_;
    result.stand_at(node);
    return result;
  }

  Node expand_value(const Node& node, const Binding* scope, const Overrides& overrides, Place place) {
    if (node.text.starts_with('$') && Reference(node.text).length == node.text.size()) {
      if (std::optional<Node> value = look_up(Reference(node.text), node, scope, overrides, place)) {
        reader_.varied.insert(node.key);
        value->quoted |= node.quoted;
        return std::move(*value);
      }
    }
    if (node.is_map() || node.is_list() || !overrides.empty())
      return expand_children(node, scope, overrides, place);
    std::optional<std::string> text = substitute(node.text, node, scope);
    return {
        .kind = text ? node.kind : Kind::bad, .quoted = node.quoted, .text = std::move(text).value_or("")};
  }

  /// Appends a scope for each combination of the variables of `loop` from `first` on.
  bool unroll(const Node& loop, std::size_t first, const Overrides& overrides, const Binding* scope,
              std::deque<Binding>& bindings, std::vector<const Binding*>& scopes) {
    if (first == loop.children.size()) return scopes.push_back(scope), true;
    const Node& variable = loop.children[first];
    Node range = expand(variable, scope, inside(overrides, variable.key), Place::value);
    std::size_t count = range.children.size();
    if (!range.is_list() && !(range.is_scalar() && absl::SimpleAtoi(range.text, &count))) {
      if (!range.is_bad()) {
        reader_.report(variable, "`for` cannot repeat over " + range.describe(), "give a count or a list");
      }
      return false;
    }
    spend(count, variable);
    for (std::size_t turn = 0; turn < count; ++turn) {
      Node value = range.is_list() ? std::move(range.children[turn]) : Node::scalar(std::to_string(turn + 1));
      if (!value.children.empty()) escape_dollars(value);  // it is expanded again at each use
      bindings.push_back({variable.key, std::move(value), scope});
      if (!unroll(loop, first + 1, overrides, &bindings.back(), bindings, scopes)) return false;
    }
    return true;
  }

  /// The scope of each turn of an item, or nothing if its `for` has been refused.
  std::optional<std::vector<const Binding*>> turns(const Node& child, Overrides overrides,
                                                   const Binding* scope, std::deque<Binding>& bindings) {
    const Node* written = overridden(child, overrides).find("for");
    overrides = inside(overrides, "for");
    if ((written == nullptr && overrides.empty()) || removes(overrides)) return {{scope}};
    static const Node none;
    const Node& loop = overridden(written != nullptr ? *written : none, overrides);
    const auto stray =
        std::ranges::find_if(overrides, [&](const auto& each) { return !loop.has(each.first_key()); });
    if (stray != overrides.end()) {
      reader_.report(*stray->value, "this `for` has no variable " + quote(stray->path),
                     "set the whole `for`");
      return std::nullopt;
    }
    if (!loop.is_map() || loop.children.empty() || loop.children.size() > limits::nesting) {
      reader_.report(loop, "`for` takes a few variables with their ranges",
                     "write {i: 20} or {region: [eu, us]}");
      return std::nullopt;
    }
    std::vector<const Binding*> scopes;
    if (!unroll(loop, 0, overrides, scope, bindings, scopes)) return std::nullopt;
    return scopes;
  }

  void report_stray(const Override& setting, const Node& node, const std::vector<Instance>& instances) {
    if (node.is_list()) {
      return reader_.report(*setting.value, "the list has no item " + quote(setting.first_key()),
                            fmt::format("it has {}, counted from 0", node.children.size()));
    }
    std::vector<std::string_view> names;
    for (const Instance& instance : instances)
      names.push_back(instance.name ? *instance.name : instance.written);
    reader_.report(*setting.value, "there is no item " + quote(setting.first_key()) + " to change",
                   choose_from(setting.first_key(), names));
  }

  Node expand_children(const Node& node, const Binding* scope, const Overrides& overrides, Place place) {
    const bool has_items = node.is_list() || place == Place::collection;
    std::deque<Binding> bindings;
    std::deque<Node> added;
    std::vector<Instance> instances;
    OverrideShares shares(overrides);
    const auto add = [&](Instance instance) {
      shares.offer(instance.written);
      shares.offer(instance.name.value_or(""));
      instances.push_back(std::move(instance));
    };
    const auto list = [&](const Node& child, const std::string& written) {
      if (place == Place::item && written == "for") return;
      const auto scopes =
          has_items ? turns(child, shares.inside(written), scope, bindings) : std::vector{scope};
      if (!scopes) return add({&child, written, scope, std::nullopt});
      for (const Binding* turn : *scopes) {
        add({&child, written, turn, substitute(written, child, turn),
             turn == scopes->front() ? scopes->size() : 1});
      }
    };
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      if (node.is_map()) shares.offer(node.children[i].key);
      list(node.children[i], node.is_list() ? std::to_string(i) : node.children[i].key);
    }
    for (std::size_t i = 0; i < overrides.size(); ++i) {
      if (shares.is_taken(i)) continue;
      const Override& setting = overrides[i];
      const bool adds_item = setting.first_key() == setting.path && setting.value->kind != Kind::null;
      if (node.is_list() || (has_items && !adds_item)) {
        report_stray(setting, node, instances);
        continue;
      }
      Node& child = added.emplace_back();
      child.stand_at(*setting.value);
      child.key = setting.first_key();
      list(child, child.key);
    }
    return expand_instances(node, instances, shares, has_items);
  }

  Node expand_instances(const Node& node, const std::vector<Instance>& instances,
                        const OverrideShares& shares, bool are_items) {
    const bool may_collide = node.is_map() && std::ranges::any_of(instances, [](const Instance& each) {
                               return each.name != each.written || each.turns > 1;
                             });
    std::unordered_set<std::string_view> names;
    Node result{.kind = node.is_list() ? Kind::list : Kind::map};
    result.children.reserve(instances.size());
    for (const Instance& instance : instances) {
      if (!instance.name) {
        if (are_items) result.children.push_back({.kind = Kind::bad});
        continue;
      }
      const std::string& name = *instance.name;
      Overrides own = shares.share_of(name, instance.written);
      // A key that was never there stays as null, so that a misspelt one is still refused.
      if (removes(own) && (are_items || !instance.child->is_null())) continue;
      if (may_collide && !names.insert(name).second) {
        reader_.report(*instance.child, "the name " + quote(name) + " is repeated",
                       "put each variable of its `for` in the name, as in `name-$i`");
        continue;
      }
      const Place place = are_items                    ? Place::item
                          : has_repeatable_items(name) ? Place::collection
                                                       : Place::value;
      const bool is_unset = removes(own);
      const std::size_t before = spent_;
      Node child = expand(*instance.child, instance.scope, std::move(own), place);
      // Far too much is refused at the first turn, without the wait.
      if (const std::size_t all = (spent_ - before) * instance.turns; all > 4 * limits::expanded_values) {
        spend(all, *instance.child);
      }
      spend(name.size() / 100, child);
      if (is_unset) child.kind = Kind::unset;
      child.key = node.is_list() ? "" : name;
      child.quoted_key = instance.child->quoted_key;
      if (in_params_ > 0) reader_.varied.insert(child.key);
      result.children.push_back(std::move(child));
    }
    return result;
  }

  Reader& reader_;
  std::unordered_map<std::string_view, Param> params_;
  std::vector<std::string_view> param_names_;
  std::size_t spent_ = 0;
  std::size_t depth_ = 0;
  std::size_t in_params_ = 0;
};

void escape(std::string& text) {
  if (text.find('$') == text.npos) return;
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest[0] == '$' && !Reference(rest).is_azures()) escaped += '$';
    escaped += rest[0];
  }
  text = std::move(escaped);
}

}  // namespace

Node expand(const Node& root, const Node& params, const Overrides& overrides,
            std::span<const std::string_view> keys, Reader& reader) {
  return Expander(reader).run(root, params, overrides, keys);
}

bool has_repeatable_items(std::string_view key) {
  return std::ranges::find(collections, key) != collections.end();
}

void escape_dollars(Node& node) {
  escape(node.key);
  escape(node.text);
  for (Node& child : node.children) escape_dollars(child);
}

}  // namespace brokersim::loading
