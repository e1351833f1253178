// What a scope's expressions refer to: parameters, variables and other resources.
#include <algorithm>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/arm/scope.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {

using Kind = Json::Kind;
using loading::quote;

std::span<const Json> resources_of(const Json& owner) {
  const Json& resources = owner["resources"];
  return resources.is(Kind::object) ? resources.members() : resources.items();
}

bool is_deployment(const Json& resource) {
  return folded(resource["type"].text) == "microsoft.resources/deployments";
}

void Scope::refuse_missing(const Json& owner, const std::string& cause, const std::string& name,
                           const Location& where) {
  std::vector<std::string_view> names;
  for (const Json& member : owner.members()) names.emplace_back(member.key);
  evaluation_.budget.spend(20 * names.size(), where);
  throw BadInput(where, cause + " " + quote(name), loading::choose_from(name, names));
}

Json Scope::once(const Json& declaration, const Call& call, const std::string& copy,
                 const std::function<Json()>& work) {
  const auto [result, is_new] = results_.try_emplace({&declaration, copy});
  if (is_new) result->second = holding_failure(call.budget, call.where, work);
  if (!result->second) {
    throw BadInput(call.where, fmt::format("{}({}) depends on itself", call.name, quote(call[0].text)),
                   "break the cycle");
  }
  return *result->second;
}

namespace {

/// Only text and numbers are judged, and letter case is let pass.
bool is_among(const Json& value, const Json& allowed) {
  if (allowed.is_empty() || !(value.is(Json::Kind::text) || value.is(Json::Kind::number))) return true;
  return std::ranges::any_of(allowed.items(),
                             [&](const Json& one) { return folded(one.text) == folded(value.text); });
}

}  // namespace

Json Scope::parameter(const Call& call) {
  const std::string& name = call[0].string();
  const Json* declaration = source_["parameters"].find(name);
  if (declaration == nullptr)
    refuse_missing(source_["parameters"], "the template has no parameter", name, call.where);
  return once(*declaration, call, "", [&]() -> Json {
    const Json& argument = arguments_.problem ? arguments_ : arguments_[name];
    if (argument.problem) return argument;
    if (argument.find("reference") != nullptr) {
      return Json::of_unknown(
          declaration->key,
          {argument.where, "the parameter " + quote(name) + " is in a key vault", "give its value instead"});
    }
    const Json& value = argument.find("value") != nullptr ? argument["value"] : argument;
    const auto checked = [&](const Json& given, const Location& where) {
      const Json& allowed = (*declaration)["allowedValues"];
      if (is_among(given, allowed)) return given.with_key(name);
      throw BadInput(where.line > 0 ? where : declaration->where,
                     fmt::format("the parameter {} may not be {}", quote(name), given.describe()),
                     "give one of " + allowed.dump());
    };
    if (!value.is_null()) return checked(value, value.where);
    if (const Json* fallback = declaration->find("defaultValue"))
      return checked(evaluate(*fallback, nullptr), fallback->where);
    const std::string& type = (*declaration)["$ref"].text;
    const bool is_nullable =
        (*declaration)["nullable"].text == "true" ||
        source_["definitions"][type.substr(type.rfind('/') + 1)]["nullable"].text == "true";
    if (is_nullable || !argument.is_null()) return {};
    return Json::of_unknown(declaration->key,
                            {declaration->where, "the parameter " + quote(name) + " has no value",
                             "give it in a file with --parameters"});
  });
}

Json Scope::variable(const Call& call) {
  const std::string& name = call[0].string();
  const Json& variables = source_["variables"];
  if (const Json* value = variables.find(name); value != nullptr && !is_loop_list(*value))
    return once(*value, call, "", [&] { return evaluate(*value, nullptr); });
  for (const Json& loop : variables["copy"].items()) {
    call.budget.spend(1, call.where);
    if (folded(loop["name"].text) == folded(name))
      return once(loop, call, "", [&] { return evaluate_loop(loop, nullptr); });
  }
  refuse_missing(variables, "the template has no variable", name, call.where);
}

const Scope::Instance* Scope::find_instance(const std::string& name_or_id) {
  if (!instances_) {
    instances_.emplace();
    for (const Json& resource : resources_of(source_)) {
      if (resource.key.empty() && !is_deployment(resource)) continue;
      // A resource whose copies cannot be counted is one that cannot be referred to.
      holding_failure(evaluation_.budget, resource.where, [&] {
        if (resource.find("copy") != nullptr && evaluate(resource["copy"]["count"], nullptr).problem)
          return Json{};
        for_each_copy(resource, nullptr, [&](const Binding* loop) {
          const Instance instance{&resource, loop != nullptr ? std::optional(*loop) : std::nullopt};
          instances_->emplace(folded(resource.key) + (loop != nullptr ? "[" + loop->value.text + "]" : ""),
                              instance);
          if (is_deployment(resource))
            instances_->emplace("/deployments/" + folded(evaluate(resource["name"], loop).text), instance);
        });
        return Json{};
      });
    }
  }
  const std::string wanted = folded(name_or_id);
  const std::size_t tail = wanted.rfind("/deployments/");
  auto found = instances_->find(tail == std::string::npos ? wanted : wanted.substr(tail));
  if (found == instances_->end()) found = instances_->find("/deployments/" + wanted);
  return found == instances_->end() ? nullptr : &found->second;
}

/// Offline, a resource gives its name, and a deployment its outputs too.
Json Scope::reference(const Call& call) {
  const Instance* instance = find_instance(call[0].text);
  if (instance == nullptr) return apply(call);
  const Json& resource = *instance->resource;
  const Binding* loop = instance->loop ? &*instance->loop : nullptr;
  if (call.name == "resourceinfo") {
    Json name = evaluate(resource.require("name", "a resource"), loop);
    name.text.erase(0, name.text.rfind('/') + 1);
    return Json::of_object({name, resource["type"], apply(call).with_key("id")});
  }
  if (!is_deployment(resource) || resource["properties"].find("template") == nullptr) return apply(call);
  Json properties = once(resource, call, loop != nullptr ? loop->value.text : "", [&] {
    std::vector<Json> outputs;
    enter(resource, loop, [&](const Json& inner, Scope& scope, const Binding* bindings) {
      for (const Json& output : inner["outputs"].members()) {
        const Json value = output.find("copy") != nullptr ? scope.evaluate_loop(output["copy"], bindings)
                                                          : scope.evaluate(output["value"], bindings);
        outputs.push_back(Json::of_object({value.with_key("value")}).with_key(output.key));
      }
    });
    return Json::of_object({Json::of_object(std::move(outputs)).with_key("outputs")});
  });
  return call.size() > 2 ? Json::of_object({properties.with_key("properties")}) : properties;  // 'Full'
}

void Scope::for_each_copy(const Json& resource, const Binding* bindings,
                          const std::function<void(const Binding*)>& visit) {
  const Json& loop = resource["copy"];
  if (loop.is_null()) return visit(bindings);
  Json count = evaluate(loop.require("count", "a copy"), bindings);
  if (count.is(Kind::unknown)) {
    evaluation_.notes.add(loop.where,
                          "one copy is assumed, as " + count.problem->cause + "; " + count.problem->remedy);
    count = Json::of_integer(1);
  }
  const auto times = static_cast<std::int64_t>(repetitions(count, loop["count"].where));
  for (std::int64_t index = 0; index < times; ++index) {
    evaluation_.budget.spend(5, loop.where);
    const Binding binding{Binding::Of::resource_loop, loop["name"].text, Json::of_integer(index), bindings};
    visit(&binding);
  }
}

void Scope::enter(const Json& deployment, const Binding* bindings,
                  const std::function<void(const Json&, Scope&, const Binding*)>& visit) {
  const Step step(evaluation_, deployment.where);
  const Json& properties = deployment["properties"];
  const Json& written = properties["template"];
  const Json inner = written.is(Kind::text) ? evaluate(written, bindings) : written;
  const std::string scope = folded(properties["expressionEvaluationOptions"]["scope"].text);
  const bool is_inner = scope.empty() ? source_["languageVersion"].text.starts_with('2') : scope == "inner";
  if (!is_inner) return visit(inner, *this, bindings);
  Scope own(inner, evaluate(properties["parameters"], bindings), evaluation_);
  visit(inner, own, nullptr);
}

}  // namespace brokersim::importing
