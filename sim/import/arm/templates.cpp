// Finds the Service Bus resources of ARM templates.
#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/arm/scope.hpp"
#include "sim/import/declarations.hpp"
#include "sim/import/limits.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {
namespace {

using Kind = Json::Kind;
using loading::quote;

constexpr std::string_view provider = "microsoft.servicebus/";

struct Shape {
  Resource resource;
  std::size_t names;
};

const Shape* shape_of(const std::string& type) {
  static const std::map<std::string, Shape> shapes{
      {"namespaces", {Resource::service_bus, 1}},
      {"namespaces/queues", {Resource::queue, 2}},
      {"namespaces/topics", {Resource::topic, 2}},
      {"namespaces/topics/subscriptions", {Resource::subscription, 3}},
      {"namespaces/topics/subscriptions/rules", {Resource::rule, 4}}};
  const auto found = shapes.find(type.substr(provider.size()));
  return found == shapes.end() ? nullptr : &found->second;
}

/// Whether a deployment is worth working out: those of other services may need what is not known offline.
bool may_hold_service_bus(const Json& resource) {
  if (!is_deployment(resource)) {
    const std::string type = folded(resource["type"].text);
    return type.starts_with(provider) || type.starts_with('[');
  }
  const Json* inner = resource["properties"].find("template");
  return inner == nullptr || !inner->is(Kind::object) ||
         std::ranges::any_of(resources_of(*inner), may_hold_service_bus);
}

class Walker {
 public:
  explicit Walker(Notes& notes) : evaluation_{notes} {}

  void read(const Json& source, const Json& parameters) {
    Scope scope(source, parameters, evaluation_);
    walk(source, {scope});
  }

  std::vector<Declaration> take() { return std::move(declarations_); }

 private:
  /// What holds around a list of resources.
  struct Context {
    Scope& scope;
    const Binding* bindings = nullptr;
    std::string type;  ///< of the parent, folded
    std::vector<std::string> names;
  };

  void note(const Json& resource, const std::string& text) {
    evaluation_.budget.spend(20, resource.where);
    evaluation_.notes.add(resource.where, text);
  }

  void walk(const Json& owner, const Context& context) {
    for (const Json& resource : resources_of(owner)) {
      const std::string written =
          context.scope.evaluate(resource.require("type", "a resource"), context.bindings).string();
      std::string type = folded(written.substr(0, written.find('@')));
      if (type.ends_with('/')) type.pop_back();
      if (type.find('.') > type.find('/') || type.find('.') == std::string::npos)
        type = context.type + "/" + type;
      if (type.starts_with('/')) {
        throw BadInput(
            resource["type"].where, "the type " + quote(written) + " names no provider",
            "write it in full, as Microsoft.ServiceBus/namespaces/queues, or nest it in its parent");
      }
      if (type.starts_with(provider) || (is_deployment(resource) && holds_service_bus(resource))) {
        walk_copies(resource, type, context);
      } else {
        evaluation_.notes.list(resource.where, "skipped, as they are not of Service Bus", written);
      }
    }
  }

  bool holds_service_bus(const Json& deployment) {
    evaluation_.budget.spend(deployment.weight() / 100, deployment.where);
    return may_hold_service_bus(deployment);
  }

  void walk_copies(const Json& resource, const std::string& type, const Context& context) {
    bool has_copies = false;
    context.scope.for_each_copy(resource, context.bindings, [&](const Binding* bindings) {
      has_copies = true;
      const Context here{context.scope, bindings, context.type, context.names};
      if (is_deployment(resource)) {
        if (is_deployed(resource, here)) walk_deployment(resource, here);
      } else {
        visit(resource, type, here);
      }
    });
    if (!has_copies) note(resource, "skipped " + describe(resource, context) + ": its copy count is 0");
  }

  /// For a note on a resource whose name may not be computable.
  static std::string describe(const Json& resource, const Context& context) {
    const Json name = context.scope.evaluate(resource["name"], context.bindings);
    return resource["type"].text + " " + quote(name.is(Kind::fault) ? resource["name"].text : name.text);
  }

  bool is_deployed(const Json& resource, const Context& context) {
    if (resource["condition"].is_null()) return true;
    const Json condition = context.scope.evaluate(resource["condition"], context.bindings);
    if (condition.is(Kind::unknown)) {
      note(resource,
           fmt::format("the condition of {} is taken to hold, as {}; {}", describe(resource, context),
                       condition.problem->cause, condition.problem->remedy));
      return true;
    }
    if (!condition.truth())
      note(resource, "skipped " + describe(resource, context) + ": its condition is false");
    return condition.truth();
  }

  void walk_deployment(const Json& deployment, const Context& context) {
    if (deployment["properties"].find("template") == nullptr) {
      return note(deployment, "skipped " + describe(deployment, context) +
                                  ": its template is linked; name that file too if it holds entities");
    }
    context.scope.enter(
        deployment, context.bindings,
        [&](const Json& inner, Scope& scope, const Binding* bindings) { walk(inner, {scope, bindings}); });
  }

  void visit(const Json& resource, const std::string& type, const Context& context) {
    const Shape* shape = shape_of(type);
    if (shape == nullptr)
      return note(resource, "skipped " + describe(resource, context) + ": it is not modelled");
    // A false condition does not reach the resources that are nested in this one.
    const bool is_made = is_deployed(resource, context);
    if (!is_made && resources_of(resource).empty()) return;
    const auto value = [&](std::string_view key) {
      return context.scope.evaluate(resource[key], context.bindings);
    };
    const Context inside{context.scope, context.bindings, type, names_of(resource, *shape, context)};
    if (is_made) {
      if (declarations_.size() == limits::resources)
        refuse_limit(resource.where, "the template", limits::resources, "resources", "lower its copy counts");
      declarations_.push_back({shape->resource, inside.names, resource.where, value("properties"),
                               value("sku"), !resource["existing"].is_null() && value("existing").truth()});
    }
    walk(resource, inside);
  }

  static std::vector<std::string> names_of(const Json& resource, const Shape& shape, const Context& context) {
    const Json name = context.scope.evaluate(resource.require("name", "a resource"), context.bindings);
    const bool is_known = !name.is(Kind::unknown);
    std::vector<std::string> names = absl::StrSplit(is_known ? name.string() : name.text, '/');
    if (names.size() < shape.names && names.size() + context.names.size() >= shape.names) {
      const auto parents = std::span(context.names).first(shape.names - names.size());
      names.insert(names.begin(), parents.begin(), parents.end());
    }
    if (!is_known && names.size() < shape.names)
      names.insert(names.begin(), shape.names - names.size(), names.front());
    if (names.size() == shape.names) return names;
    const std::string_view pattern = std::array{"NAME", "NAMESPACE/NAME", "NAMESPACE/TOPIC/NAME",
                                                "NAMESPACE/TOPIC/SUBSCRIPTION/NAME"}[shape.names - 1];
    throw BadInput(resource["name"].where,
                   fmt::format("the name {} does not fit a {}", quote(name.text), name_of(shape.resource)),
                   fmt::format("write {}, with ~ for a slash within a name", pattern));
  }

  Evaluation evaluation_;
  std::vector<Declaration> declarations_;
};

}  // namespace

std::vector<Declaration> read_templates(std::span<const Json> templates, const Json& parameters,
                                        Notes& notes) {
  for (const Json& given : parameters.members()) {
    const auto declares = [&](const Json& source) { return source["parameters"].find(given.key) != nullptr; };
    if (std::ranges::none_of(templates, declares))
      notes.add(given.where, "skipped the parameter " + quote(given.key) + ": no template declares it");
  }
  Walker walker(notes);
  for (const Json& source : templates) walker.read(source, parameters);
  return walker.take();
}

}  // namespace brokersim::importing
