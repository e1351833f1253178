// From a topic to its subscriptions.
#include "models/broker/broker.hpp"

namespace brokersim {

Router& Broker::router_of(Entity& topic) {
  Root& root = *topic.root;
  if (!root.router) root.router = std::make_unique<Router>(root.subscriptions);
  return *root.router;
}

Routing Broker::preview(EntityId topic, const Message& message) {
  Entity& entity = entity_of(topic);
  Router& router = router_of(entity);
  Random ids = entity.root->ids;
  Routing routing{.rules = router.rules(), .sql_evaluations = router.sql_evaluations()};
  for (const Router::Match& match : router.match({message, ids}, [](const Router::Match& /*unused*/) {})) {
    ++routing.copies;
    routing.correlation_matches += match.rule->sql ? 0 : 1;
  }
  return routing;
}

void Broker::fan_out(Entity& topic, StoredMessage& message, SequenceNumber number, Route route) {
  const sql::Scope scope{
      .message = message, .random = topic.root->ids, .sequence_number = number, .now = now()};
  const auto matches = router_of(topic).match(scope, [&](const Router::Match& match) {
    match.rule->has_matched = true;
    history_.record(
        {.kind = EventKind::rule_matched, .entity = match.subscription->id, .detail = match.rule->name});
  });
  if (matches.empty())
    history_.record({.kind = EventKind::unrouted, .entity = topic.id, .message = &message});

  MessageRef capped = &message;
  for (const Router::Match& match : matches) {
    const Duration ttl = match.subscription->capped(message.time_to_live);
    if (capped->time_to_live != ttl) {  // TTL-2
      capped = stock_.keep(message);
      capped->time_to_live = ttl;
    }
    give_copy(match, scope, *capped, route);
  }
}

void Broker::give_copy(const Router::Match& match, const sql::Scope& scope, StoredMessage& message,
                       Route route) {
  Entity& subscription = *match.subscription;
  const Rule& rule = *match.rule;
  const SequenceNumber number = take_number(subscription, message.stamp.partition);  // SEQ-2
  const auto fail = [&](SystemReason reason, const std::string& description) {       // RULE-8
    Copy& copy = store(subscription, message, number, route);
    if (subscription.options.dead_lettering_on_filter_evaluation_exceptions) {
      dead_letter(subscription, copy, name_of(reason), "rule " + rule.name + ": " + description);
    } else {
      remove_copy(subscription, copy, EventKind::dropped, nullptr, rule.name);
    }
  };
  if (match.has_failed) return fail(SystemReason::filter_exception, rule.sql->explain_error(scope));
  if (!match.has_action) return enqueue(subscription, message, number, route);

  static const PropertyName rule_name("RuleName");
  const MessageRef changed = stock_.keep(message);  // RULE-6
  const auto error =
      rule.action->apply(*changed, {*changed, scope.random, scope.sequence_number, 0, 0, now()});
  if (error) return fail(SystemReason::rule_action_exception, *error);
  changed->properties.set(rule_name, rule.name);
  changed->time_to_live = subscription.capped(changed->time_to_live);
  if (!has_oversized_properties(*changed)) return enqueue(subscription, *changed, number, route);
  dead_letter(subscription, store(subscription, *changed, number, route),
              name_of(SystemReason::header_size_exceeded));
}

}  // namespace brokersim
