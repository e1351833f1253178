#include "models/broker/router.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "models/broker/entity.hpp"

namespace brokersim {
namespace {

template <class T>
void append_bytes(auto& key, const T& value) {
  const char* bytes = reinterpret_cast<const char*>(&value);
  key.insert(key.end(), bytes, bytes + sizeof value);
}

void append_text(auto& key, std::string_view text) {
  append_bytes(key, text.size());
  key.insert(key.end(), text.begin(), text.end());
}

/// Equal values of the same type, and only those, append the same bytes.
void append_value(auto& key, const Value& value) {
  key.push_back(static_cast<char>(value.index()));
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::string>) {
          append_text(key, held);
        } else if constexpr (!std::is_same_v<T, Null>) {
          append_bytes(key, held);
        }
      },
      value);
}

}  // namespace

Router::Router(std::span<Entity* const> subscriptions) {
  std::map<std::tuple<bool, bool, std::vector<std::uint32_t>>, std::size_t> shape_places;
  const auto add_correlation = [&](const Match& match) {
    const CorrelationFilter& filter = match.rule->correlation;
    Shape wanted{.message_id = !filter.message_id.empty(), .session_id = !filter.session_id.empty()};
    std::vector<std::uint32_t> keys;
    for (const Property& property : filter.properties) {
      wanted.properties.push_back(property.name);
      keys.push_back(property.name.key());
    }
    std::ranges::sort(keys);
    const auto [place, is_new] =
        shape_places.try_emplace({wanted.message_id, wanted.session_id, keys}, shapes_.size());
    Shape& shape = is_new ? shapes_.emplace_back(std::move(wanted)) : shapes_[place->second];
    make_key(shape, filter.message_id, filter.session_id, filter.properties);
    shape.by_values[key_].push_back(match);
  };

  for (Entity* subscription : subscriptions) {
    for (const bool with_action : {false, true}) {
      for (auto& [name, rule] : subscription->rules) {
        if (rule.action.has_value() != with_action) continue;
        const Match match{.subscription = subscription,
                          .rule = &rule,
                          .place = static_cast<std::uint32_t>(rules_++),
                          .is_certain = !rule.sql || rule.sql->is_always_true(),
                          .has_action = with_action};
        if (!match.is_certain) ++sql_evaluations_;
        if (rule.sql) {
          sql_rules_.push_back(match);
        } else {
          add_correlation(match);
        }
      }
    }
  }

  for (Shape& shape : shapes_) {
    const auto rarest = std::ranges::min_element(
        shape.properties, {}, [&](PropertyName name) { return shapes_by_property_[name.key()].size(); });
    (shape.properties.empty() ? shapes_without_properties_ : shapes_by_property_[rarest->key()])
        .push_back(&shape);
  }
}

bool Router::make_key(const Shape& shape, std::string_view message_id, std::string_view session_id,
                      const Properties& properties) {
  key_.clear();
  if (shape.message_id) append_text(key_, message_id);
  if (shape.session_id) append_text(key_, session_id);
  return std::ranges::all_of(shape.properties, [&](PropertyName name) {
    const Value* value = properties.find(name);
    if (value != nullptr) append_value(key_, *value);
    return value != nullptr;
  });
}

void Router::add_match(Match& candidate) {
  if (!candidate.has_matched) candidate.has_matched = candidate.rule->has_matched;
  matches_.push_back(candidate);
}

void Router::look_up(Shape& shape, const Message& message) {
  if (!make_key(shape, shape.message_id ? message.id() : "", message.session_id, message.properties)) return;
  const auto found = shape.by_values.find(key_);
  if (found == shape.by_values.end()) return;
  for (Match& candidate : found->second) add_match(candidate);
}

void Router::evaluate(const sql::Scope& scope) {
  matches_.clear();
  for (Match& candidate : sql_rules_) {
    const sql::Truth truth = candidate.is_certain ? sql::Truth::yes : candidate.rule->sql->test(scope);
    if (truth < sql::Truth::yes) continue;
    add_match(candidate);
    matches_.back().has_failed = truth == sql::Truth::error;
  }
  if (shapes_.empty()) return;
  const std::size_t in_order = matches_.size();
  for (Shape* shape : shapes_without_properties_) look_up(*shape, scope.message);
  for (const Property& property : scope.message.properties) {
    const auto filed = shapes_by_property_.find(property.name.key());
    if (filed == shapes_by_property_.end()) continue;
    for (Shape* shape : filed->second) look_up(*shape, scope.message);
  }
  if (matches_.size() > in_order) std::ranges::sort(matches_, {}, &Match::place);
}

}  // namespace brokersim
