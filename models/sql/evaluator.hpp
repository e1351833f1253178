#pragma once

#include <initializer_list>
#include <string>

#include "models/sql/program.hpp"

namespace brokersim::sql {

/// Evaluates nodes against one message. The strings it gives last as long as it and the message do.
class Evaluator {
 public:
  /// The first run-time error is put into words only if there is an `explanation` to hold them.
  explicit Evaluator(const Scope& scope, std::string* explanation = nullptr)
      : scope_(scope), explanation_(explanation) {}

  Truth test(const Node& node);
  Datum value(const Node& node);

  Fault fail(const Node& node, Fault fault, std::initializer_list<Datum> operands);

 private:
  Truth combine(const Node& node, Truth decisive);
  Truth relate(const Node& node, const Datum& left, Relation relation, const Datum& right);
  Truth in(const Node& node);
  Truth like(const Node& node);
  Truth like(const Node& node, const Datum& subject, const Pattern& pattern);
  bool exists(const Node& property);

  Datum user_property(PropertyName name);
  Datum compute(const Node& node);
  Datum computed_property(const Node& node);
  Datum arithmetic(const Node& node);
  Datum checked(const Node& node, const Datum& result, std::initializer_list<Datum> operands);

  const Scope& scope_;
  std::string* explanation_;
  Texts texts_;
};

/// Whether the node reads nothing from a scope.
bool is_constant(const Node& node);

/// A scope for evaluating constant nodes.
struct EmptyScope {
  Message message;
  Random random{Seed{}, "", ""};
  Scope scope{message, random};
};

}  // namespace brokersim::sql
