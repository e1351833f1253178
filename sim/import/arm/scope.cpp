#include "sim/import/arm/scope.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/limits.hpp"

namespace brokersim::importing {
namespace {

using Kind = Json::Kind;

/// Parts are shared, so a value can double in one step.
Json within_limits(Json value, const Location& where) {
  if (value.depth() > limits::nesting)
    refuse_limit(where, "the nesting of a computed value", limits::nesting, "levels", "make it flatter");
  if (value.weight() > limits::values)
    refuse_limit(where, "a computed value", limits::values, "values", "make it smaller");
  if (!value.where.file) value.where = where;
  return value;
}

const Json* bound_value(const Binding* binding, const std::function<bool(const Binding&)>& fits) {
  while (binding != nullptr && !fits(*binding)) binding = binding->outer;
  return binding != nullptr ? &binding->value : nullptr;
}

const Json* bound_value(const Binding* bindings, Binding::Of of, const std::string& name) {
  return bound_value(bindings,
                     [&](const Binding& each) { return each.of == of && folded(each.name) == folded(name); });
}

Json copy_index(const Call& call, const Binding* bindings) {
  const bool is_named = call.size() > 0 && call[0].is(Kind::text);
  const Json* index = bound_value(bindings, [&](const Binding& each) {
    if (!is_named) return each.of == Binding::Of::resource_loop;
    return each.of <= Binding::Of::value_loop && folded(each.name) == folded(call[0].text);
  });
  if (index == nullptr && !is_named) index = bound_value(bindings, Binding::Of::value_loop, "");
  if (index == nullptr) call.refuse("stands outside its loop", "add a `copy`, or give the loop's name");
  if (call.size() == (is_named ? 1 : 0)) return *index;
  return apply({"add", std::array{*index, call.arguments.back()}, call.where, call.budget});
}

}  // namespace

// Values

bool Scope::is_loop_list(const Json& member) {
  return member.is(Kind::array) && folded(member.key) == "copy" &&
         std::ranges::all_of(member.items(), [](const Json& loop) { return loop.find("input") != nullptr; });
}

Json Scope::evaluate(const Json& value, const Binding* bindings) {
  const Step step(evaluation_, value.where);
  evaluation_.budget.spend((value.key.size() + value.text.size()) / 64, value.where);
  Json result = holding_failure(evaluation_.budget, value.where, [&] {
    if (value.is(Kind::object)) return evaluate_object(value, bindings);
    if (!value.is(Kind::array)) return evaluate_text(value, bindings);
    std::vector<Json> items;
    for (const Json& item : value.items()) items.push_back(evaluate(item, bindings));
    return Json::of_array(std::move(items));
  });
  result.key = value.key;
  return within_limits(std::move(result), value.where);
}

Json Scope::evaluate_text(const Json& value, const Binding* bindings) {
  const std::string& text = value.text;
  if (!text.starts_with('[') || !text.ends_with(']')) return value;
  if (text.starts_with("[[")) return Json::of_text(text.substr(1));
  auto parsed = evaluation_.expressions.find(text);
  if (parsed == evaluation_.expressions.end()) {
    evaluation_.budget.spend(text.size() / 4, value.where);
    const std::string_view inner = std::string_view(text).substr(1, text.size() - 2);
    parsed = evaluation_.expressions.emplace(text, parse_expression(inner, value.where)).first;
  }
  return evaluate(parsed->second, {value.where, bindings});
}

Json Scope::evaluate_object(const Json& object, const Binding* bindings) {
  std::vector<Json> members;
  members.reserve(object.members().size());
  for (const Json& member : object.members()) {
    if (is_loop_list(member)) {
      for (const Json& loop : member.items())
        members.push_back(evaluate_loop(loop, bindings).with_key(loop.require("name", "a copy").string()));
      continue;
    }
    members.push_back(evaluate(member, bindings));
    if (!member.key.starts_with('[')) continue;
    const Json key = evaluate_text({Kind::text, member.key, member.where}, bindings);
    members.back().key = key.is(Kind::unknown) ? key.text : key.string();
  }
  return Json::of_object(std::move(members));
}

Json Scope::evaluate_loop(const Json& loop, const Binding* bindings) {
  return holding_failure(evaluation_.budget, loop.where, [&] {
    const Json count = evaluate(loop.require("count", "a copy"), bindings);
    if (count.is(Kind::unknown)) return count;
    std::vector<Json> items(repetitions(count, loop["count"].where));
    std::int64_t index = 0;
    for (Json& item : items) {
      const Binding binding{Binding::Of::value_loop, loop["name"].text, Json::of_integer(index++), bindings};
      item = evaluate(loop["input"], &binding);
    }
    return within_limits(Json::of_array(std::move(items)), loop.where);
  });
}

// Expressions

Json Scope::evaluate(const Expression& expression, const Site& site) {
  using enum Expression::Form;
  const Step step(evaluation_, site.where);
  Json result = expression.form == call ? this->call(expression, site)
                : expression.form == access
                    ? this->access(expression, site)
                    : Json{expression.form == number ? Kind::number : Kind::text, expression.text};
  if (result.is(Kind::fault)) result.refuse_kind("");
  evaluation_.budget.spend((result.key.size() + result.text.size()) / 64, site.where);
  return within_limits(std::move(result), site.where);
}

Json Scope::access(const Expression& expression, const Site& site) {
  Json value = evaluate(expression.operands.front(), site);
  for (const Expression& operand : std::span(expression.operands).subspan(1)) {
    const Json key = evaluate(operand, site);
    if (value.is(Kind::unknown)) {
      value.text += "-" + key.text;
    } else if (key.is(Kind::unknown)) {
      value = key;
    } else if (const Json* part = part_of(value, key)) {
      value = Json(*part);
    } else if (value.is(Kind::array)) {
      throw BadInput(site.where,
                     fmt::format("an array of {} items has no item {}", value.items().size(), key.text),
                     "correct the index or the count; items are counted from 0");
    } else {
      refuse_missing(value, value.describe() + " has no property", key.text, site.where);
    }
  }
  return value;
}

Json Scope::call(const Expression& expression, const Site& site) {
  const std::string_view name = expression.text;
  const std::vector<Expression>& operands = expression.operands;
  if (name == "if") return choose(expression, site);
  if (name == "and" || name == "or") return connect(expression, site);
  if (std::ranges::any_of(operands, [](const Expression& each) {
        return each.form == Expression::Form::call && each.text == "lambda";
      })) {
    return iterate(expression, site);
  }
  std::vector<Json> arguments;
  arguments.reserve(operands.size());
  for (const Expression& operand : operands) arguments.push_back(evaluate(operand, site));
  const Call call{name, arguments, site.where, evaluation_.budget};
  if (name == "parameters") {
    const Json* argument = bound_value(site.bindings, Binding::Of::function, call[0].string());
    return argument != nullptr ? *argument : parameter(call);
  }
  if (name == "lambdavariables") {
    const Json* value = bound_value(site.bindings, Binding::Of::lambda, call[0].string());
    if (value == nullptr) call.refuse("names no variable of a lambda around it");
    return *value;
  }
  if (name == "variables") return variable(call);
  if (name == "copyindex") return copy_index(call, site.bindings);
  if (name == "reference" || name == "resourceinfo") return reference(call);
  return name.find('.') != std::string_view::npos ? call_own(call) : apply(call);
}

Json Scope::choose(const Expression& expression, const Site& site) {
  const std::vector<Expression>& operands = expression.operands;
  if (operands.size() != 3)
    throw BadInput(site.where, "if() takes three arguments", "give a condition and two values");
  Json condition = evaluate(operands[0], site);
  if (!condition.is(Kind::unknown)) return evaluate(operands[condition.truth() ? 1 : 2], site);
  // The first branch lends its text to the stand-in.
  const Json first =
      holding_failure(evaluation_.budget, site.where, [&] { return evaluate(operands[1], site); });
  if (!first.text.empty()) condition.text = first.is(Kind::unknown) ? first.text : "{" + first.text + "}";
  return condition;
}

Json Scope::connect(const Expression& expression, const Site& site) {
  const bool decisive = expression.text == "or";
  Json result = Json::of_truth(!decisive);
  for (const Expression& operand : expression.operands) {
    Json value = evaluate(operand, site);
    if (value.is(Kind::unknown)) {
      result = std::move(value);
    } else if (value.truth() == decisive) {
      return Json::of_truth(decisive);
    }
  }
  return result;
}

Json Scope::invoke(const Expression& lambda, std::span<const Json> values, const Site& site,
                   std::size_t bound) {
  const std::vector<Expression>& operands = lambda.operands;
  if (lambda.text != "lambda" || operands.size() < 2 || operands.size() > values.size() + 1) {
    throw BadInput(site.where, fmt::format("a lambda of 1 to {} variables is needed", values.size()),
                   "write lambda('name', expression)");
  }
  if (bound + 1 == operands.size()) return evaluate(operands.back(), site);
  const Binding binding{Binding::Of::lambda, operands[bound].text, values[bound], site.bindings};
  return invoke(lambda, values, {site.where, &binding}, bound + 1);
}

Json Scope::iterate(const Expression& expression, const Site& site) {
  const std::string_view name = expression.text;
  const std::vector<Expression>& operands = expression.operands;
  Json input = evaluate(operands[0], site);
  if (input.is(Kind::unknown)) return input;
  const auto with = [&](std::size_t place, std::initializer_list<Json> values) {
    return invoke(operands[std::min(place, operands.size() - 1)], values, site);
  };
  const auto given = name == "mapvalues" ? input.members() : input.items();
  const auto index = [&](const Json& item) { return Json::of_integer(&item - given.data()); };
  evaluation_.budget.spend(2 * given.size(), site.where);
  std::vector<Json> parts;
  if (name == "reduce") {
    Json sum = evaluate(operands.size() > 1 ? operands[1] : operands[0], site);
    for (const Json& item : given) sum = with(2, {sum, item, index(item)});
    return sum;
  }
  if (name == "sort") {
    std::vector<const Json*> order;
    for (const Json& item : given) order.push_back(&item);
    std::ranges::stable_sort(
        order, [&](const Json* left, const Json* right) { return with(1, {*left, *right}).truth(); });
    for (const Json* item : order) parts.push_back(*item);
  } else if (name == "groupby") {
    std::map<std::string, std::vector<Json>> groups;
    for (const Json& item : given) groups[with(1, {item}).string()].push_back(item);
    for (auto& [key, items] : groups) parts.push_back(Json::of_array(std::move(items)).with_key(key));
  } else if (name == "toobject") {
    for (const Json& item : given)
      parts.push_back((operands.size() > 2 ? with(2, {item}) : item).with_key(with(1, {item}).string()));
  } else if (name == "mapvalues") {
    for (const Json& member : given) parts.push_back(with(1, {member}).with_key(member.key));
  } else if (name == "map") {
    for (const Json& item : given) parts.push_back(with(1, {item, index(item)}));
  } else if (name == "filter") {
    std::ranges::copy_if(given, std::back_inserter(parts),
                         [&](const Json& item) { return with(1, {item, index(item)}).truth(); });
  } else {
    throw BadInput(site.where, fmt::format("{}() takes no lambda", name), "use map, filter or the like");
  }
  const bool gives_object = name == "groupby" || name == "toobject" || name == "mapvalues";
  return gives_object ? Json::of_object(std::move(parts)) : Json::of_array(std::move(parts));
}

Json Scope::call_own(const Call& call) {
  const std::size_t dot = call.name.rfind('.');
  for (const Json& group : source_["functions"].items()) {
    call.budget.spend(1, call.where);
    const Json* function = group["members"].find(call.name.substr(dot + 1));
    if (function == nullptr || folded(group["namespace"].text) != call.name.substr(0, dot)) continue;
    const auto declared = (*function)["parameters"].items();
    std::vector<Binding> bindings;
    bindings.reserve(declared.size());
    for (const Json& each : declared) {
      bindings.push_back({Binding::Of::function, each["name"].text, call[bindings.size()],
                          bindings.empty() ? nullptr : &bindings.back()});
    }
    return evaluate(function->require("output", "a function")["value"],
                    bindings.empty() ? nullptr : &bindings.back());
  }
  call.refuse("is not among the template's functions", "declare it, or correct the name");
}

}  // namespace brokersim::importing
