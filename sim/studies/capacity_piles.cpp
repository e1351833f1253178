#include "sim/studies/capacity_piles.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "models/base/text.hpp"
#include "models/broker/limits.hpp"
#include "models/broker/paths.hpp"

namespace brokersim {
namespace {

/// For which the consumer may leave a message deferred that has no reminder.
Duration longest_deferral(const ConsumerSpec& consumer) {
  Duration longest{};
  for (const HandlerEntry& entry : consumer.handler) {
    if (entry.wait_for) longest = std::max(longest, entry.timeout);
    if (entry.action == Do::defer && !entry.fetch_after) longest = forever;
  }
  return std::min(longest, consumer.recover_deferred_every);
}

}  // namespace

double Piles::Stay::bytes_after(double time) const {
  return bytes_a_second * (std::clamp(time, from, to) - from);
}

Piles::Piles(const Scenario& scenario, const History& history)
    : scenario_(scenario),
      history_(history),
      length_(*scenario.duration),
      has_short_lived_categories_(std::ranges::any_of(
          scenario.families, [](const FamilySpec& one) { return one.length.has_value(); })) {
  for (const ConsumerSpec& consumer : scenario.consumers) {
    for (const std::string& path : consumer.sources) {
      Duration& longest = longest_deferrals_[folded(path)];
      longest = std::max(longest, longest_deferral(consumer));
    }
  }
  for (const auto* entities : {&scenario.entities, &scenario.later_entities}) {
    for (const EntityDescription& entity : *entities) options_[folded(entity.path())] = &entity.options;
  }
  for (const Intervention& event : scenario.timeline) {
    if (event.every && event.verb == Verb::remove) purged_.insert(folded(event.entity));
  }
}

void Piles::record(const Event& event) {
  if (event.kind == EventKind::scheduled && event.message->origin.purpose == Purpose::reminder) {
    reminders_[{event.entity, event.message->origin.reminds_of}] = event.message->scheduled_enqueue_time;
  } else if (event.kind == EventKind::remaining) {
    add_stay(event, std::max(event.time, expected_end(event)));
  } else if (removes_copy(event.kind) && event.kind != EventKind::dead_lettered) {
    add_stay(event, event.time);  // that of a dead letter includes its original's
  } else if (event.kind == EventKind::state_stored && has_short_lived_categories_ &&
             event.time >= Time(length_ / 2) && event.time < Time(length_)) {
    quota_of(event.entity).states[event.entity].add(static_cast<double>(event.amount));  // QUOTA-3
  }
}

/// What happens only at the start is left out. So are late deferrals, whose wait may end with a message that
/// the probe never sends.
void Piles::add_stay(const Event& event, Time end) {
  const Message& message = *event.message;
  const Time created = message.origin.created;
  const Time first(length_ / 4);
  const Time last(event.copy->state == MessageState::deferred ? length_ / 2 : length_);
  if (created < first || created >= last) return;
  const bool counts_twice = message.size > 1_MB && large_arrivals_.insert(message.stamp.arrival).second;
  const auto size = static_cast<double>(message.size.count * (counts_twice ? 2 : 1));  // QUOTA-5
  quota_of(event.entity)
      .stays.push_back({event.entity, message.stamp.partition, seconds(message.stamp.enqueued_time - created),
                        end == never ? HUGE_VAL : seconds(end - created), size / seconds(last - first)});
}

/// Of a copy that is still stored when the probe ends.
Time Piles::expected_end(const Event& event) const {
  const Message& message = *event.message;
  for (EntityId id = event.entity; id != EntityId::none; id = history_[id].parent) {
    if (!purged_.empty() && purged_.contains(folded(history_[id].path))) return event.time;
  }
  const EntityFacts& entity = history_[event.entity];
  if (event.copy->state == MessageState::deferred) {
    const auto reminder = reminders_.find({event.entity, event.copy->sequence_number});
    if (reminder != reminders_.end() && reminder->second > event.time) return reminder->second;
    return later(message.stamp.enqueued_time, longest_deferrals_.at(folded(entity.path)));
  }
  const bool has_its_time =
      event.copy->state == MessageState::scheduled && message.scheduled_enqueue_time != never;
  return end_if_active(entity, message,
                       has_its_time ? message.scheduled_enqueue_time : message.stamp.enqueued_time);
}

Time Piles::end_if_active(const EntityFacts& entity, const Message& message, Time from) const {
  const std::string path = folded(entity.path);
  if (longest_deferrals_.contains(path) || entity.forward_to != EntityId::none ||
      entity.role == Role::topic || entity.role == Role::transfer_queue)
    return from;
  if (entity.role == Role::dead_letter_queue) return never;  // DLQ-2

  const EntityOptions& options = *options_.at(path);
  const bool stays_as_dead_letter = options.dead_lettering_on_message_expiration &&
                                    options.forward_dead_lettered_messages_to.empty() &&
                                    !longest_deferrals_.contains(path + folded(dead_letter_suffix));
  const bool expires =
      scenario_.service_bus.assumptions.expiry == Expiry::eager && !stays_as_dead_letter;  // TTL-5
  const Duration idle =
      entity.role == Role::subscription ? options.auto_delete_on_idle : forever;  // IDLE-2, IDLE-4
  return later(from, std::min(expires ? message.time_to_live : forever, idle));
}

/// States that are cleared again move the total only by chance.
double Piles::bytes_a_second(const Sum& states) const {
  return states.total > 4 * std::sqrt(states.squares) ? states.total / seconds(length_ / 2) : 0;
}

/// Where each partition has a quota (PART-2), it is as if all were like the fullest. That one must stand out
/// by more than chance.
double Piles::size_after(double time, const Quota& quota, const EntityFacts& owner) const {
  std::array<Sum, Limits::partitions_per_entity> parts{};
  double size = 0;
  for (const Stay& stay : quota.stays) parts[stay.partition % parts.size()].add(stay.bytes_after(time));
  for (const Sum& part : parts) size += part.total;
  if (owner.partitioned && scenario_.service_bus.tier != Tier::premium) {
    for (const auto& [total, squares] : parts)
      size = std::max(size, static_cast<double>(parts.size()) * (total - 3 * std::sqrt(squares)));
  }
  for (const auto& [entity, states] : quota.states) size += bytes_a_second(states) * time;
  return size;
}

Filling Piles::filling_of(const Quota& quota, const EntityFacts& owner) const {
  const auto is_full = [&](double time) {
    return size_after(time, quota, owner) >= static_cast<double>(owner.max_size.count);
  };
  double early = 1e-3;
  double late = seconds(forever);
  if (!is_full(late)) return {};
  while (late > 1.001 * early) {
    const double middle = std::sqrt(early * late);
    (is_full(middle) ? late : early) = middle;
  }
  Sum all;
  std::map<EntityId, double> shares;
  for (const Stay& stay : quota.stays) {
    all.add(stay.bytes_after(late));
    shares[stay.entity] += stay.bytes_after(late);
  }
  for (const auto& [entity, states] : quota.states) {
    const double size = bytes_a_second(states) * late;
    if (size == 0) continue;
    all.total += size;
    all.squares += states.squares * std::pow(size / states.total, 2);
    shares[entity] += size;
  }
  const auto largest = std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; });
  return {history_[largest->first].path, owner.path, late, all.total * all.total / all.squares};
}

Filling Piles::first_to_fill() const {
  Filling first;
  for (const auto& [owner, quota] : quotas_) {
    const Filling filling = filling_of(quota, history_[owner]);
    if (!filling.pile.empty() && (first.pile.empty() || filling.seconds < first.seconds)) first = filling;
  }
  return first;
}

}  // namespace brokersim
