#include "models/broker/rule.hpp"

#include "models/broker/limits.hpp"

namespace brokersim {

std::variant<Rule, Objection> compile_rule(const RuleOptions& options) {
  const auto objection = [&](const std::string& cause, const std::string& remedy) {
    return Objection{Error::argument, "rules." + options.name, "rule " + options.name + ": " + cause, remedy};
  };
  if (options.name != "$Default") {
    if (const auto fault = check_name(options.name, false)) return objection(fault->cause, fault->remedy);
  }
  Rule rule{.name = options.name, .correlation = options.correlation};
  if (options.sql.empty() == options.correlation.empty()) {
    return objection("it needs exactly one filter, which is not empty (RULE-4, RULE-10)",
                     "give either sql or correlation; 1=1 matches every message");
  }
  if (!options.sql.empty()) {
    auto filter = sql::Filter::compile(options.sql, sql::Dialect::rule, options.parameters);
    if (const auto* error = std::get_if<sql::SyntaxError>(&filter))
      return objection(error->cause, error->remedy);
    rule.sql = std::get<sql::Filter>(std::move(filter));
  }
  if (!options.action.empty()) {
    auto action = sql::Action::compile(options.action, sql::Dialect::rule, options.action_parameters);
    if (const auto* error = std::get_if<sql::SyntaxError>(&action))
      return objection(error->cause, error->remedy);
    rule.action = std::get<sql::Action>(std::move(action));
  }
  return rule;
}

}  // namespace brokersim
