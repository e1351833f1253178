#include "sim/studies/capacity_piles.hpp"

#include <algorithm>
#include <cmath>

#include "models/base/text.hpp"
#include "models/broker/limits.hpp"
#include "models/broker/paths.hpp"

namespace brokersim {
namespace {

struct Share {
  EntityId entity;
  double bytes_a_second = 0;
  double most_seconds = 0;
};

/// Leaves out the shares that stop growing before the quota is full.
double seconds_to_fill(double quota, std::vector<Share>& shares) {
  while (!shares.empty()) {
    double rate = 0;
    for (const Share& share : shares) rate += share.bytes_a_second;
    if (std::erase_if(shares, [&](const Share& share) { return share.most_seconds < quota / rate; }) == 0)
      return quota / rate;
  }
  return HUGE_VAL;
}

}  // namespace

Piles::Piles(const Scenario& scenario) : scenario_(scenario) {
  for (const ConsumerSpec& consumer : scenario.consumers)
    drained_.insert(consumer.sources.begin(), consumer.sources.end());
  for (const auto* entities : {&scenario.entities, &scenario.later_entities}) {
    for (const EntityDescription& entity : *entities) options_[folded(entity.path())] = &entity.options;
  }
}

void Piles::record(const Event& event) {
  if (event.kind != EventKind::remaining || event.message->origin.created < Time(*scenario_.duration / 2))
    return;
  const Message& message = *event.message;
  const bool shares_quota = scenario_.service_bus.tier == Tier::premium;  // PART-2
  Pile& pile =
      piles_[{event.entity, shares_quota ? std::uint8_t{0} : message.stamp.partition, event.copy->state}];
  pile.size += message.size;
  if (message.size > 1_MB && large_arrivals_.insert(message.stamp.arrival).second)
    pile.size += message.size;  // QUOTA-5
  pile.time_to_live = std::max(pile.time_to_live, message.time_to_live);
}

/// For how long it goes on growing: not at all if it is only on its way.
Duration Piles::growing_time(const Results& results, Place place, const Pile& pile) const {
  const EntityFacts& facts = results[place.entity].facts;
  for (EntityId id = place.entity; id != EntityId::none; id = results[id].facts.parent) {
    const auto purges = [&](const Intervention& event) {
      return event.every && event.verb == Verb::remove && event.entity == results[id].facts.path;
    };
    if (std::ranges::any_of(scenario_.timeline, purges)) return 0s;
  }
  if (place.state == MessageState::deferred) return results.unfinished ? 0s : forever;
  if (place.state == MessageState::scheduled || drained_.contains(facts.path) ||
      facts.forward_to != EntityId::none || facts.role == Role::transfer_queue)
    return 0s;
  if (facts.role == Role::dead_letter_queue) return forever;  // DLQ-2

  const EntityOptions& options = *options_.at(folded(facts.path));
  const bool stays_as_dead_letter = options.dead_lettering_on_message_expiration &&
                                    options.forward_dead_lettered_messages_to.empty() &&
                                    !drained_.contains(facts.path + std::string(dead_letter_suffix));
  const bool expires =
      scenario_.service_bus.assumptions.expiry == Expiry::eager && !stays_as_dead_letter;  // TTL-5
  return std::min(
      expires ? pile.time_to_live : forever,
      facts.role == Role::subscription ? options.auto_delete_on_idle : forever);  // IDLE-2, IDLE-4
}

Filling Piles::first_to_fill(const Results& results) const {
  std::map<std::pair<EntityId, std::uint8_t>, std::vector<Share>> quotas;
  for (const auto& [place, pile] : piles_) {
    EntityId top = place.entity;
    while (results[top].facts.parent != EntityId::none) top = results[top].facts.parent;
    quotas[{top, place.partition}].push_back(
        {place.entity, static_cast<double>(pile.size.count) / seconds(*scenario_.duration / 2),
         seconds(growing_time(results, place, pile))});
  }
  Filling first;
  for (auto& [quota, shares] : quotas) {
    const EntityFacts& owner = results[quota.first].facts;
    const bool has_parts = owner.partitioned && scenario_.service_bus.tier != Tier::premium;
    const double size =
        static_cast<double>(owner.max_size.count) / (has_parts ? double{Limits::partitions_per_entity} : 1);
    const double time = seconds_to_fill(size, shares);
    if (shares.empty() || (!first.pile.empty() && time >= first.seconds)) continue;
    first = {results[std::ranges::max(shares, {}, &Share::bytes_a_second).entity].facts.path, owner.path,
             time};
  }
  return first;
}

}  // namespace brokersim
