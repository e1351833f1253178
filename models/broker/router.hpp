#pragma once

#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "models/broker/rule.hpp"

namespace brokersim {

struct Entity;

/// Finds the rules of a topic that a message matches. Correlation filters are looked up, not scanned.
class Router {
 public:
  struct Match {
    Entity* subscription = nullptr;
    Rule* rule = nullptr;
    std::uint32_t place = 0;
    bool is_certain = false;  ///< its filter needs no evaluation
    bool has_failed = false;  ///< RULE-8
  };

  explicit Router(std::span<Entity* const> subscriptions);

  /// One for each copy to make (RULE-5), by subscription and in the order of RULE-7. It holds until the
  /// next call. `on_first_match` hears of a rule once.
  template <class Listener>
  std::span<const Match> match(const sql::Scope& scope, Listener&& on_first_match) {
    evaluate(scope);
    const Entity* has_plain_copy = nullptr;
    std::erase_if(matches_, [&](const Match& match) {
      if (match.has_failed) return false;
      if (!match.rule->has_matched) on_first_match(match);
      return !match.rule->action && std::exchange(has_plain_copy, match.subscription) == match.subscription;
    });
    return matches_;
  }

  [[nodiscard]] std::int64_t rules() const { return rules_; }
  [[nodiscard]] std::int64_t sql_evaluations() const { return sql_evaluations_; }

 private:
  /// The correlation filters that test the same fields, by the values they want.
  struct Shape {
    bool message_id = false;
    bool session_id = false;
    std::vector<PropertyName> properties;
    absl::flat_hash_map<std::string, std::vector<Match>> by_values;
  };

  void evaluate(const sql::Scope& scope);
  bool make_key(const Shape& shape, std::string_view message_id, std::string_view session_id,
                const Properties& properties);

  std::vector<Match> sql_rules_;
  std::vector<Shape> shapes_;
  std::int64_t rules_ = 0;
  std::int64_t sql_evaluations_ = 0;
  std::vector<Match> matches_;
  std::string key_;
};

}  // namespace brokersim
