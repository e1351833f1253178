#pragma once

#include <optional>
#include <string>
#include <variant>

#include "models/broker/topology.hpp"
#include "models/sql/sql.hpp"

namespace brokersim {

struct Rule {
  std::string name;
  std::optional<sql::Filter> sql;
  CorrelationFilter correlation;  ///< if there is no `sql`
  std::optional<sql::Action> action;
  bool has_matched = false;
};

/// RULE-4, RULE-9, RULE-10
std::variant<Rule, Objection> compile_rule(const RuleOptions& options);

}  // namespace brokersim
