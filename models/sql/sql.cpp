#include "models/sql/sql.hpp"

#include <algorithm>

#include "models/sql/convert.hpp"
#include "models/sql/evaluator.hpp"
#include "models/sql/grammar.hpp"

namespace brokersim::sql {
namespace {

/// `slot` is the private member that takes the program.
template <class Owner>
Compiled<Owner> compiled(std::shared_ptr<const Program> Owner::* slot, std::string_view text, Form form,
                         Dialect dialect, const Parameters& parameters) {
  const auto program = std::make_shared<Program>();
  program->text = text;
  try {
    Builder builder(*program, dialect, parameters);
    parse(program->text, form, builder);
  } catch (const SyntaxError& error) {
    return error;
  }
  Owner owner;
  owner.*slot = program;
  return owner;
}

/// Evaluates again, with a copy of the random stream, so that asking changes no later draw.
std::string explain(const Node& root, const Scope& scope) {
  Random random = scope.random;
  const Scope again{scope.message,        random,        scope.sequence_number,
                    scope.delivery_count, scope.attempt, scope.now};
  std::string explanation;
  Evaluator evaluator(again, &explanation);
  if (root.is_condition()) {
    evaluator.test(root);
  } else {
    evaluator.value(root);
  }
  return explanation;
}

void collect_properties(const Node& node, std::vector<PropertyName>& names) {
  const auto* name = std::get_if<PropertyName>(&node.detail);
  if (name != nullptr && std::ranges::find(names, *name) == names.end()) names.push_back(*name);
  for (const Node& operand : node.operands) collect_properties(operand, names);
}

/// SQL-15, SQL-16. False on a run-time error.
bool run_step(const Node& step, Message& message, Evaluator& evaluator) {
  const Datum datum = step.op == Op::set ? evaluator.value(step.operands[1]) : Datum();
  if (is_fault(datum)) return false;
  const Value value = copy_of(datum);
  const auto& target = step.operands[0].detail;
  if (const auto* system = std::get_if<const SystemProperty*>(&target)) {
    if ((*system)->write(message, value)) return true;
    return evaluator.fail(step, {"the system property cannot take this value"}, {datum}), false;
  }
  const auto name = std::get<PropertyName>(target);
  if (step.op == Op::remove) {
    message.properties.remove(name);
  } else {
    const Value* existing = message.properties.find(name);
    message.properties.set(name, existing != nullptr ? convert_like(*existing, value) : value);
  }
  return true;
}

}  // namespace

Compiled<Filter> Filter::compile(std::string_view text, Dialect dialect, const Parameters& parameters) {
  return compiled(&Filter::program_, text, Form::filter, dialect, parameters);
}

Truth Filter::test(const Scope& scope) const { return Evaluator(scope).test(program_->root); }

std::string Filter::explain_error(const Scope& scope) const { return explain(program_->root, scope); }

bool Filter::is_always_true() const {
  return is_constant(program_->root) && test(EmptyScope().scope) == Truth::yes;
}

const std::string& Filter::text() const { return program_->text; }

Compiled<Expression> Expression::compile(std::string_view text) {
  return compiled(&Expression::program_, text, Form::expression, Dialect::scenario, {});
}

std::optional<Value> Expression::evaluate(const Scope& scope) const {
  Evaluator evaluator(scope);
  const Datum datum = evaluator.value(program_->root);
  return is_fault(datum) ? std::nullopt : std::optional(copy_of(datum));
}

std::string Expression::explain_error(const Scope& scope) const { return explain(program_->root, scope); }

std::vector<PropertyName> Expression::properties() const {
  std::vector<PropertyName> names;
  collect_properties(program_->root, names);
  return names;
}

const std::string& Expression::text() const { return program_->text; }

Compiled<Action> Action::compile(std::string_view text, Dialect dialect, const Parameters& parameters) {
  return compiled(&Action::program_, text, Form::action, dialect, parameters);
}

std::optional<std::string> Action::apply(Message& message, const Scope& scope) const {
  std::string explanation;
  Evaluator evaluator(scope, &explanation);
  for (const Node& step : program_->root.operands) {
    if (!run_step(step, message, evaluator)) return explanation;
  }
  return std::nullopt;
}

const std::string& Action::text() const { return program_->text; }

}  // namespace brokersim::sql
