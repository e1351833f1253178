// A keyword such as `pattern` or `properties` binds only values of its own type. So most schemas here list
// several types and no alternatives, and an editor can point at the very key that is wrong.
#include "sim/scenario/schema.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/base/quantity.hpp"
#include "sim/scenario/distributions.hpp"
#include "sim/scenario/expand.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/scalars.hpp"
#include "sim/scenario/script_keys.hpp"

namespace brokersim::loading {
namespace {

using Json = nlohmann::json;
using Keys = std::vector<KeyInfo>;
using script::StepKind;

constexpr std::string_view digits = R"([0-9_.]+([eE][-+]?[0-9]+)?)";

/// A pattern for any of the words, in any case.
std::string any_of(const Names& words) {
  std::string pattern;
  for (const std::string_view word : words) {
    pattern += pattern.empty() ? '(' : '|';
    for (const char letter : word) {
      const char capital = absl::ascii_toupper(static_cast<unsigned char>(letter));
      pattern += capital == letter ? std::string{letter} : std::string{'[', letter, capital, ']'};
    }
  }
  return pattern + ')';
}

Json described(Json schema, std::string_view description) {
  if (schema.contains("$ref")) schema = {{"allOf", Json::array({schema})}};  // which hides its siblings
  schema["description"] = description;
  return schema;
}

Json any_text() { return {{"type", Names{"string", "number", "boolean"}}}; }
Json any_value() { return {{"type", Names{"string", "number", "boolean", "null"}}}; }

/// A value of one of `types`, or a `$name` that stands for one.
Json or_param(Names types, std::string_view expected) {
  types.emplace_back("string");
  return {{"type", types},
          {"pattern", R"(^\$(\w+|\{.+\})$)"},
          {"patternErrorMessage", fmt::format("Expected {}.", expected)}};
}

/// A value of `type`, or text that fits `pattern`, is one of `words`, or has a `$name` in it.
Json scalar(std::string_view type, std::string pattern, const Names& words, std::string_view expected) {
  Json schema = or_param({type}, expected);
  if (!words.empty()) {
    pattern += "|" + any_of(words);
    schema["examples"] = words;
  }
  schema["pattern"] = fmt::format(R"(^\s*({})\s*$|\$)", pattern);
  return schema;
}

Json numeric(const Form& form) {
  const bool is_whole = form.kind == "integer";
  Json schema = scalar(is_whole ? "integer" : "number",
                       fmt::format("[-+]?{}{}", digits, form.kind == "share" ? " *%?" : ""), form.choices,
                       is_whole ? "a whole number" : "a number");
  const auto bound = [&](const char* keyword, double value) {
    if (std::abs(value) > 0x1p53) return;  // no bound, or one that JSON cannot state exactly
    schema[keyword] = is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  };
  const bool is_positive = form.min == std::numeric_limits<double>::min();
  bound(is_positive ? "exclusiveMinimum" : "minimum", is_positive ? 0 : form.min);
  bound("maximum", form.max);
  return schema;
}

/// Only 0 goes without a unit.
Json quantity(const Form& form) {
  const auto amount = [](Dimension dimension, std::string_view between = "") {
    return fmt::format(R"(\+?{} *{}{})", digits, between, any_of(unit_names(dimension)));
  };
  const auto [pattern, example] =
      form.kind == "duration"
          ? std::pair("(" + amount(Dimension::time) + " *)+|[pP][0-9tT].*|[0-9.]+:[0-9]+:[0-9.]+",
                      "30s or 250ms")
      : form.kind == "size" ? std::pair(amount(Dimension::size), "64KB")
      : form.kind == "rate" ? std::pair(amount(Dimension::time, "/ *"), "100/s")
                            : std::pair(amount(Dimension::bandwidth), "100Mbps");
  Json schema =
      scalar("number", pattern + "|0[0.]*", form.choices, fmt::format("a {} such as {}", form.kind, example));
  schema["if"]["type"] = "number";
  schema["then"] = {{"const", 0}, {"errorMessage", schema.at("patternErrorMessage")}};
  return schema;
}

Json one_of_words(const Names& words) {
  return {{"anyOf", Json::array({{{"enum", words}}, {{"type", "string"}, {"pattern", R"(\$)"}}})}};
}

Json map_of(const Json& item) {
  Json schema = or_param({"object", "null"}, "a map");
  // A merge key, and a key with a `$name` in a section, could be anything.
  schema["patternProperties"]["^<<$"] = true;
  schema["additionalProperties"] = item;
  return schema;
}

Json closed_map(const Json& properties) {
  Json schema = map_of(false);
  schema["patternProperties"][R"(\$)"] = true;
  schema["properties"] = properties;
  return schema;
}

/// A single item stands for a list of one, and null or an empty map for an empty list.
Json list_or_item(const Json& item) {
  const Json empty{{"enum", Json::array({nullptr, Json::object()})}};
  return {{"if", {{"anyOf", Json::array({{{"type", "array"}}, empty})}}},
          {"then", {{"items", item}}},
          {"else", item}};
}

Json by_type(const Json& types, const Json& of_these, const Json& of_others) {
  return {{"if", {{"type", types}}}, {"then", of_these}, {"else", of_others}};
}

Json having(std::string_view key) { return {{"type", "object"}, {"required", Names{key}}}; }

/// The parameters of a shape, each of which is an `amount`.
Json parameters_of(Shape shape, const Json& amount, const Json& choice) {
  const auto pair = [&](const char* first, const char* second, const Json& of_second) {
    return closed_map({{first, amount}, {second, of_second}});
  };
  switch (shape) {
    case Shape::exponential:
      return described(amount, "the mean");
    case Shape::uniform: {
      Json ends = or_param({"array"}, "[LOW, HIGH]");
      ends.update({{"items", amount}, {"minItems", 2}, {"maxItems", 2}});
      return described(ends, "[LOW, HIGH]");
    }
    case Shape::normal:
      return described(pair("mean", "stddev", amount), "{mean, stddev}");
    case Shape::lognormal:
      return described(pair("median", "p99", amount), "{median, p99}");
    case Shape::pareto:
      return described(pair("min", "shape", numeric(positive_number().form)), "{min, shape}");
    case Shape::percentiles: {
      Json points = pair("min", "max", amount);
      points["patternProperties"][fmt::format("^p{}$", digits)] = amount;
      return described(points, "two or more of min, max and p0 to p100");
    }
    case Shape::one_of:
      return described(by_type("array", {{"items", choice}}, map_of(numeric({.kind = "share", .min = 0}))),
                       "[A, B], or {A: WEIGHT, B: WEIGHT}");
    case Shape::expression:
      break;
  }
  return described(any_text(), "an expression over the message");
}

/// A `constant`, or one shape.
Json distribution_over(const Json& amount, const Json& constant, bool has_message) {
  Json shapes;
  for (const std::string_view name : names_of<Shape>) {
    const Shape shape = *named<Shape>(name);
    if (has_message || shape != Shape::expression) shapes[name] = parameters_of(shape, amount, constant);
  }
  Json shaped = closed_map(shapes);
  shaped["minProperties"] = shaped["maxProperties"] = 1;
  return by_type("object", shaped, constant);
}

class SchemaWriter {
 public:
  Json document() {
    Json root = section(scenario_keys().keys());
    root.update({{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "brokersim scenario"},
                 {"type", Names{"object", "null"}},
                 {"definitions", definitions_}});
    return root;
  }

 private:
  /// Refers to a definition, which is made at its first use and may refer to itself.
  Json defined(std::string name, const std::function<Json()>& make) {
    std::ranges::replace(name, ' ', '_');
    if (!definitions_.contains(name)) {
      definitions_[name] = nullptr;
      definitions_[name] = make();
    }
    return {{"$ref", "#/definitions/" + name}};
  }

  Json of(const Form& form, std::string_view key = {}) {
    const std::string_view kind = form.kind;
    if (kind == "integer" || kind == "number" || kind == "share") return numeric(form);
    if (kind == "choice") return one_of_words(form.choices);
    if (kind == "section") return item(form, false);
    if (kind == "collection") return map_of(item(form, has_repeatable_items(key)));
    if (kind == "list") return list_or_item(item(form, true));
    if (kind == "batch") {
      return by_type(Names{"array", "object"}, list_or_item(item(form, true)), numeric(integer(1).form));
    }
    if (kind == "text" || kind == "path" || kind == "file" || kind == "expression") {
      Json schema = any_text();
      if (!form.choices.empty()) schema["examples"] = form.choices;
      return schema;
    }
    std::string name(kind);
    for (const std::string_view word : form.choices) name += fmt::format(" {}", word);
    return defined(name, [&] { return definition_of(form); });
  }

  /// The kinds that are the same wherever they are used.
  Json definition_of(const Form& form) {
    const std::string_view kind = form.kind;
    if (kind == "duration" || kind == "size" || kind == "rate" || kind == "bandwidth") return quantity(form);
    if (kind == "flag") {
      return scalar("boolean", any_of({"true", "false", "yes", "no", "on", "off"}), {}, "true or false");
    }
    if (kind == "optional text") return any_value();
    if (kind == "files" || kind == "names") return list_or_item(any_text());
    if (kind == "expectations") return list_or_item({{"type", "string"}});
    if (kind == "params") return map_of(true);
    if (kind == "variants") return map_of(map_of(true));
    if (kind == "values") return map_of(any_value());
    if (kind == "properties") return map_of(of(property_source().form));
    if (kind == "property" || kind == "text source") {
      return distribution_over(of({"number"}), kind == "property" ? any_value() : any_text(), true);
    }
    if (kind == "rights") {
      const Json granted = list_or_item(one_of_words(form.choices));
      return by_type("object", map_of(granted), granted);
    }
    if (kind == "timeline") return list_or_item(defined("timeline entry", [&] { return action(true); }));
    if (kind == "steps") return list_or_item(defined("step", [&] { return step(); }));
    const auto* measured = std::ranges::find(measured_kinds, kind);
    if (measured != measured_kinds.end())
      return distribution_of(static_cast<Measure>(measured - measured_kinds.begin()));
    throw std::logic_error(fmt::format("the kind '{}' has no schema", kind));
  }

  Json distribution_of(Measure measure) {
    const Json amount = of(measure <= Measure::latency ? duration().form
                           : measure == Measure::size  ? size().form
                                                       : number(0).form);
    return distribution_over(amount,
                             measure == Measure::time_or_never ? of(duration_or_never().form) : amount,
                             measure != Measure::latency && measure != Measure::length);
  }

  /// No key is required, as another file may give it.
  Json section(const Keys& keys) {
    Json properties = Json::object();
    for (const KeyInfo& key : keys) {
      std::string description(key.description);
      if (key.required) description += " (required)";
      if (!key.needs.empty()) description += fmt::format(" (only {})", key.needs);
      properties[key.name] = described(of(key.form, key.name), description);
    }
    return closed_map(properties);
  }

  Json repeatable(Json schema) {
    const Json loop = defined("for", [&] { return map_of(by_type("array", true, numeric({"integer", 0}))); });
    schema["properties"]["for"] = described(loop, "repeats the item: {i: 20} or {region: [eu, us]}");
    return schema;
  }

  Json item(const Form& form, bool may_repeat) {
    if (form.keys == nullptr) throw std::logic_error(fmt::format("a {} of values has no schema", form.kind));
    const Json keys = may_repeat ? repeatable(section(*form.keys)) : section(*form.keys);
    if (form.short_key.empty()) return keys;
    return by_type(Names{"object", "null"}, keys, keys["properties"][form.short_key]);
  }

  /// An entry of the timeline, or a script's `do` step.
  Json action(bool is_timed) {
    Json schema = or_param({"object"}, "a map with `do`");
    Names verbs;
    for (const std::string_view name : names_of<Verb>) {
      const Verb verb = *named<Verb>(name);
      if (!is_timed && !acts_on_broker(verb)) continue;
      verbs.push_back(name);
      Keys keys;  // of every role, as the entity may be declared in another file
      for (const Role role : {Role::queue, Role::topic, Role::subscription})
        std::ranges::copy(intervention_keys(verb, role, is_timed).keys(), std::back_inserter(keys));
      Json condition = having("do");
      condition["properties"]["do"]["const"] = name;
      const Json allowed = is_timed ? repeatable(section(keys)) : step_of(StepKind::intervene, keys);
      schema["allOf"].push_back({{"if", condition}, {"then", allowed}});
    }
    schema["properties"]["do"] = described(one_of_words(verbs), "what happens");
    schema["if"] = having("<<");
    schema["else"]["required"] = Names{"do"};
    return schema;
  }

  Json step() {
    Json schema = or_param({"object"}, "a step such as {wait: 30s}");
    for (const std::string_view name : names_of<StepKind>) {
      const StepKind kind = *named<StepKind>(name);
      const Json allowed = kind == StepKind::intervene ? action(false) : step_of(kind, {});
      schema["allOf"].push_back({{"if", having(name)}, {"then", allowed}});
      schema["if"]["anyOf"].push_back(having(name));
      schema["else"]["properties"][name] = allowed["properties"][name];
    }
    // A step of no known kind is offered the kinds, and its keys are refused.
    schema["if"]["anyOf"].push_back(having("<<"));
    schema["else"].update(closed_map(schema["else"]["properties"]));
    return schema;
  }

  Json step_of(StepKind kind, Keys keys) {
    const Keys& own = step_keys(kind).keys();
    std::ranges::remove_copy(own, std::back_inserter(keys), "expected",
                             [](const KeyInfo& key) { return key.form.kind; });
    Json schema = repeatable(section(keys));
    if (const auto expect = std::ranges::find(own, "expect", &KeyInfo::name); expect != own.end()) {
      const script::Subject subject = subject_of(kind);
      const Json answer =
          defined(fmt::format("answer {}", static_cast<int>(subject)), [&] { return expected(subject); });
      schema["properties"]["expect"] = described(answer, expect->description);
    }
    return schema;
  }

  Json expected(script::Subject subject) {
    const bool has_messages = subject == script::Subject::message;
    Keys keys;
    for (const script::Field& field : fields_of(subject))
      keys.push_back({field.name, "the value that this field must have", form_of(field.type)});
    if (has_messages) keys.push_back({"properties", "application properties that it must have", {"values"}});
    const Json in_order{{"items", by_type("object", repeatable(section(keys)), any_value())}};

    const Names errors(names_of<Error>.begin() + 1, names_of<Error>.end());
    keys.push_back({"error", "the refusal that the step must meet", {.kind = "choice", .choices = errors}});
    if (has_messages) keys.push_back({"count", "how many messages there must be", integer(0).form});
    Json answer = section(keys);
    if (has_messages || subject == script::Subject::state)
      answer = by_type("object", answer, one_of_words({"nothing"}));
    return has_messages ? by_type("array", in_order, answer) : answer;
  }

  static Form form_of(script::FieldType type) {
    switch (type) {
      case script::FieldType::integer:
        return integer(0, unlimited).form;
      case script::FieldType::time:
        return duration_or_never().form;
      case script::FieldType::size:
        return size().form;
      case script::FieldType::state:
        return choice<MessageState>().form;
      case script::FieldType::text:
        break;
    }
    return {"optional text"};
  }

  Json definitions_ = Json::object();
};

}  // namespace
}  // namespace brokersim::loading

std::string brokersim::scenario_schema() { return loading::SchemaWriter().document().dump(2); }
