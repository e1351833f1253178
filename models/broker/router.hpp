#pragma once

#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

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
    // Of the rule. Among 100,000, reading the rule itself means waiting for memory.
    bool has_action = false;
    bool has_matched = false;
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
      if (!match.has_matched) on_first_match(match);
      return !match.has_action && std::exchange(has_plain_copy, match.subscription) == match.subscription;
    });
    return matches_;
  }

  [[nodiscard]] std::int64_t rules() const { return rules_; }
  [[nodiscard]] std::int64_t sql_evaluations() const { return sql_evaluations_; }

 private:
  using Key = absl::InlinedVector<char, 24>;

  /// The correlation filters that test the same fields, by the values they want.
  struct Shape {
    bool message_id = false;
    bool session_id = false;
    std::vector<PropertyName> properties;
    absl::flat_hash_map<Key, absl::InlinedVector<Match, 1>> by_values;
  };

  void evaluate(const sql::Scope& scope);
  void look_up(Shape& shape, const Message& message);
  void add_match(Match& candidate);
  bool make_key(const Shape& shape, std::string_view message_id, std::string_view session_id,
                const Properties& properties);

  std::vector<Match> sql_rules_;
  std::vector<Shape> shapes_;
  /// Each shape is filed under one of its properties, since a message that lacks it cannot match.
  absl::flat_hash_map<std::uint32_t, std::vector<Shape*>> shapes_by_property_;
  std::vector<Shape*> shapes_without_properties_;
  std::int64_t rules_ = 0;
  std::int64_t sql_evaluations_ = 0;
  std::vector<Match> matches_;
  Key key_;
};

}  // namespace brokersim
