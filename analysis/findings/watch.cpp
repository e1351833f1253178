#include "analysis/findings/watch.hpp"

#include <algorithm>

#include "analysis/metrics/selector.hpp"

namespace brokersim {
namespace {

constexpr std::string_view default_rule = "$Default";

template <class Map>
auto& entry_of(Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map[std::string(key)];
}

bool is_forwarding_failure(std::string_view reason) {
  const auto known = named<SystemReason>(reason);
  return known == SystemReason::session_id_is_null ||
         known == SystemReason::max_transfer_hop_count_exceeded || known >= SystemReason::quota_exceeded;
}

}  // namespace

const Symptoms& Watch::operator[](EntityId entity) const {
  static const Symptoms none;
  const std::size_t id = index_of(entity);
  return id < symptoms_.size() && symptoms_[id] ? *symptoms_[id] : none;
}

Symptoms& Watch::at(EntityId entity) {
  if (index_of(entity) >= symptoms_.size()) symptoms_.resize(history_.entities.size());
  std::unique_ptr<Symptoms>& symptoms = symptoms_[index_of(entity)];
  if (!symptoms) symptoms = std::make_unique<Symptoms>();
  return *symptoms;
}

void Watch::list_families() {
  if (families_.size() == history_.entities.size()) return;
  families_.assign(history_.entities.size(), {});
  for (std::uint32_t id = 0; id < families_.size(); ++id)
    families_[index_of(history_.top_of(EntityId{id}))].push_back(EntityId{id});
}

// Samples

void Watch::begin(Time now) {
  first_created_ = last_sample_ = next_sample_ = now;
  marks_.fill(now);
}

void Watch::sample_creation(const Event& event) {
  first_created_ == never ? begin(event.time) : sample(event.time);
  if (event.entity == EntityId::none) return;
  Symptoms& seen = at(event.entity);
  seen.has_several_producers |= seen.producer != nullptr && seen.producer != event.client;
  seen.producer = event.client;
}

void Watch::count_crews() {
  crews_.assign(history_.entities.size(), {});
  for (const Client& client : history_.clients) {
    if (client.source == EntityId::none) continue;
    Crew& crew = crews_[index_of(client.source)];
    const Activity& activity = activities_[client.index];
    const bool is_receiving = client.presence == Presence::receiving;
    crew.running += activity.running;
    crew.in_handlers += activity.running * client.batch;
    if (is_receiving) crew.calls += client.calls * std::max<std::int64_t>(client.session_slots, 1);
    if (is_receiving) crew.slots += client.session_slots;
    if (client.session_slots > 0) continue;
    if (is_receiving && activity.running == 0 && activity.buffered == 0) ++crew.idle;
    // The history does not show an expired message being skipped, so the count can be too high.
    const std::int64_t buffered = std::min(activity.buffered, client.prefetch_count);
    if (activity.running >= client.calls && buffered > crew.hoard) {
      crew.hoard = buffered;
      crew.hoarder = &client;
    }
  }
}

/// The state is taken to have held since the last sample. Trends end with the load.
void Watch::sample(Time now) {
  const double span = seconds(now - std::exchange(last_sample_, now));
  const bool is_loaded = last_created_ > last_trend_point_;
  const bool is_mark = is_loaded && (last_created_ - marks_.back()) >= (marks_.back() - first_created_) / 4;
  count_crews();
  for (std::uint32_t id = 0; id < crews_.size(); ++id) {
    const Crew& crew = crews_[id];
    if (is_loaded) add_to_trend(EntityId{id}, last_created_, span, is_mark);
    if (const auto& sessions = (*this)[EntityId{id}].sessions)
      sessions->sample(span, crew.running, crew.slots);
    if (crew.hoard == 0 || crew.idle == 0) continue;
    Symptoms& seen = at(EntityId{id});
    seen.hoarded_seconds += span;
    seen.hoarded_message_seconds += span * static_cast<double>(crew.hoard);
    if (crew.hoard <= seen.largest_hoard) continue;
    seen.largest_hoard = crew.hoard;
    seen.hoarder = crew.hoarder;
    seen.idle_instances = crew.idle;
  }
  if (is_loaded) last_trend_point_ = last_created_;
  if (is_mark) {
    std::shift_left(marks_.begin(), marks_.end(), 1);
    marks_.back() = last_created_;
  }
  // A sample takes time in proportion to the topology, so a large one has fewer.
  const std::int64_t steps = std::clamp<std::int64_t>(50'000 / (std::ssize(crews_) + 1), 8, 256);
  next_sample_ = later(now, std::max<Duration>((now - first_created_) / steps, Duration{1s} / steps));
}

void Watch::add_to_trend(EntityId entity, Time time, double span, bool is_mark) {
  const auto tally = tallies_.find(entity);
  if (!tally) return;
  const std::int64_t sent = (*tally)[Count::sent];
  // Handlers' sends count as sent too, so this can be too low.
  const std::int64_t unsent = std::max<std::int64_t>(
      0, (*tally)[Count::created] - sent - (*tally)[Count::send_failed] - (*this)[entity].bundled);
  if (!(*this)[entity].trend && tally->stock.total() < 5 && unsent < 5) return;
  Symptoms& seen = at(entity);
  const Crew& crew = crews_[index_of(entity)];
  std::unique_ptr<Trend>& trend = seen.trend;
  if (!trend) trend = std::make_unique<Trend>(marks_);
  Trend::Point point{
      time, tally->stock, tally->stored, (*tally)[Count::enqueued] + tally->stock[MessageState::scheduled],
      sent, unsent,       all_work_};
  std::int64_t& active = point.waiting[MessageState::active];
  active -= std::clamp<std::int64_t>(crew.in_handlers, 0, std::max<std::int64_t>(active, 0));
  trend->add(point, is_mark);
  if (active < 5) return;
  seen.call_seconds += span * static_cast<double>(crew.calls);
  seen.busy_call_seconds += span * static_cast<double>(crew.running);
}

bool Watch::load_was_sustained() const {
  if (first_created_ == never) return false;
  const Duration lasted = last_created_ - first_created_;
  return lasted >= 10min || (window_.duration && Time(*window_.duration) - last_created_ <= lasted / 10);
}

void Watch::finish() {
  advance(history_.now);
  list_families();
  for (const auto& symptoms : symptoms_) {
    if (symptoms && symptoms->sessions) symptoms->sessions->finish(history_.now);
  }
}

// Common events, where they are not routine

void Watch::sent_at_risk(const Event& event) {
  const Message& message = *event.message;
  const Origin& origin = message.origin;
  if (message.session_id.empty() && message.properties.text(Header::partition_key).empty())
    ++at(event.entity).keyless_sends;
  if (origin.category->length == origin.index || event.client != origin.producer || event.client == nullptr)
    return;
  if (event.client->calls == 1 || event.time == origin.created) return;
  Symptoms& seen = at(event.entity);
  ++seen.overlapping_sends;
  seen.overlapping_sender = event.client;
}

void Watch::sent_bundle(const Event& event) {
  const std::vector<Message>& operations = *event.message->origin.operations;
  at(event.entity).bundled += std::ssize(operations) - 1;
  if (operations.empty() || !operations.back().origin.category) return;
  Event last = event;
  last.message = &operations.back();
  sent_at_risk(last);
}

void Watch::record_for_sessions(const Event& event) {
  if (const auto& sessions = (*this)[event.entity].sessions) sessions->record(event);
}

void Watch::entered_buffer(const Event& event) {
  if (event.message->origin.purpose != Purpose::reminder) ++activity_of(*event.client).buffered;
}

void Watch::left_buffer(const Event& event) {
  std::int64_t& buffered = activity_of(*event.client).buffered;
  buffered = std::max<std::int64_t>(0, buffered - 1);
  if (event.error != Error::none) ++at(event.entity).late_starts;
  if (is_latest_delivery(event) && event.client->session_slots == 0) starts_[event.copy] = event.time;
}

void Watch::forget_start(const Event& event) {
  if (NoteView(event.copy->note).custody() != Custody::running) starts_.erase(event.copy);
}

// Rare events

void Watch::record_uncommon(const Event& event) {
  switch (event.kind) {
    case EventKind::entity_created:
      if (!history_[event.entity].requires_session || (*this)[event.entity].sessions) break;
      at(event.entity).sessions = std::make_unique<SessionWatch>();
      has_sessions_ = true;
      break;
    case EventKind::entity_deleted:
      at(event.entity).unmatched_rules.clear();  // later messages never meet them
      at(event.entity).default_has_matched = false;
      break;
    case EventKind::session_accepted:
    case EventKind::session_closed:
    case EventKind::session_lost:
      record_for_sessions(event);
      break;
    case EventKind::abandoned:
      came_back(event);
      just_abandoned_ =
          event.client == nullptr || event.client->presence != Presence::away ? event.copy : nullptr;
      return;
    case EventKind::lock_expired:
      lock_expired(event);
      [[fallthrough]];
    case EventKind::lock_released:
      came_back(event);
      break;
    case EventKind::dead_lettered:
      dead_lettered(event);
      break;
    case EventKind::send_failed:
      send_failed(event);
      break;
    case EventKind::throttled:
      ++entry_of(throttled_, event.detail);
      break;
    case EventKind::spent_on:
      entry_of(overheads_, event.detail) += static_cast<double>(event.amount);
      break;
    case EventKind::refused:
      refused(event);
      break;
    case EventKind::empty_receive:
      if (event.client != nullptr) activity_of(*event.client).buffered = 0;
      break;
    case EventKind::state_stored:
      at(event.entity).session_state += Bytes{event.amount};
      break;
    case EventKind::rule_added:
    case EventKind::rule_removed:
    case EventKind::rule_matched:
      rule_changed(event);
      break;
    case EventKind::intervention:
      intervened(event);
      break;
    default:
      break;
  }
  just_abandoned_ = nullptr;
}

void Watch::send_failed(const Event& event) {
  if (event.entity == EntityId::none) return;
  if (event.error == Error::quota_exceeded) found_full(event.entity, event.time);
  if (event.message != nullptr && event.message->origin.operations)
    at(event.entity).bundled += std::ssize(*event.message->origin.operations) - 1;
  if (event.client == nullptr || event.client->source == EntityId::none) return;
  Symptoms& seen = at(event.client->source);
  ++seen.failed_sends;
  seen.send_error = event.error;
  seen.failed_destination = event.entity;
}

void Watch::refused(const Event& event) {
  if (event.detail != "receive" || event.entity == EntityId::none) return;
  Symptoms& seen = at(event.entity);
  seen.last_refused_receive = event.time;
  seen.receive_error = event.error;
  seen.refused_consumer = event.client;
}

void Watch::lock_expired(const Event& event) {
  Symptoms& seen = at(event.entity);
  const EntityFacts& entity = history_[event.entity];
  if (event.time <= seen.orphaned_locks_until) return;
  const Custody custody = NoteView(event.copy->note).custody();
  if (custody == Custody::buffered && !entity.requires_session) ++seen.expired_in_buffer;
  if (custody != Custody::running) return;
  const auto start = starts_.find(event.copy);
  const bool is_early = start != starts_.end() && event.time - start->second <= entity.lock_duration / 2;
  ++(is_early ? seen.expired_after_buffer : seen.expired_in_handler);
  if (start != starts_.end()) starts_.erase(start);
}

// DC-8, SESS-14, SESS-15
void Watch::came_back(const Event& event) {
  NoteView note(event.copy->note);
  const Custody custody = note.custody();
  if (custody == Custody::ignored) ++at(event.entity).ignored;
  const bool is_dead_letter = is_sub_queue(history_[event.entity].role);
  if (custody == Custody::buffered || (!is_dead_letter && event.kind != EventKind::lock_released)) return;
  note.add_free_return();
  at(event.entity).last_free_return = is_dead_letter ? Loop::dead_letter_queue
                                      : custody == Custody::running || custody == Custody::interrupted
                                          ? Loop::crash
                                          : Loop::unsettled;
}

void Watch::dead_lettered(const Event& event) {
  if (event.client != nullptr) return;
  const EntityFacts& source = history_[event.entity];
  if (event.detail == name_of(SystemReason::max_delivery_count_exceeded)) {
    if (event.copy != just_abandoned_ || event.copy->failed_deliveries < 2) return;
    Symptoms& seen = at(event.entity);
    ++seen.abandoned_to_death;
    seen.abandons = event.copy->failed_deliveries;
    seen.shortest_life = std::min(seen.shortest_life, event.time - event.message->stamp.enqueued_time);
    return;
  }
  const EntityId destination =
      source.role == Role::transfer_queue ? event.message->stamp.destination : source.forward_to;
  if (destination == EntityId::none || !is_forwarding_failure(event.detail)) return;
  Symptoms& seen = at(event.entity);
  ++entry_of(seen.failed_forwards, event.detail);
  seen.forwards_to = history_[destination].path;
  if (event.detail == name_of(SystemReason::quota_exceeded)) found_full(destination, event.time);
}

void Watch::found_full(EntityId entity, Time now) {
  const EntityId top = history_.top_of(entity);
  Symptoms& seen = at(top);
  if (seen.refused_as_full++ > 0) return;
  list_families();
  Filler most{top, MessageState::active};
  for (const EntityId member : family_of(top)) {
    if (const Bytes state = (*this)[member].session_state; state > most.size)
      most = {member, std::nullopt, state};
    const auto tally = tallies_.find(member);
    if (!tally || tally->stored <= most.size) continue;
    const auto& counts = tally->stock.by_state;
    most = {member, static_cast<MessageState>(std::ranges::max_element(counts) - counts.begin()),
            tally->stored};
  }
  seen.filler = most;
  seen.full_at = now;
}

void Watch::rule_changed(const Event& event) {
  Symptoms& seen = at(event.entity);
  const bool is_default = event.detail == default_rule;
  const std::int64_t enqueued = tallies_[event.entity][Count::enqueued];
  if (event.kind == EventKind::rule_added) {
    entry_of(seen.unmatched_rules, event.detail) = event.time;
    ++seen.rules;
    if (!is_default) return;
    seen.enqueued_before_default = enqueued;
    seen.default_added = event.time;
    seen.default_has_matched = false;
    return;
  }
  seen.unmatched_rules.erase(std::string(event.detail));
  if (event.kind == EventKind::rule_matched) {
    seen.default_has_matched |= is_default;
    return;
  }
  --seen.rules;
  if (!is_default || !seen.default_has_matched) return;
  seen.leaked += enqueued - seen.enqueued_before_default;
  seen.leak_lasted += event.time - seen.default_added;
}

void Watch::intervened(const Event& event) {
  if (event.client == nullptr || event.client->source == EntityId::none) return;
  if (event.detail == "pause" || event.detail == "resume") return;
  const EntityId source = event.client->source;
  activity_of(*event.client).buffered = 0;
  at(source).orphaned_locks_until = later(event.time, history_[source].lock_duration);
}

void Watch::remains(const Event& event) {
  const Origin& origin = event.message->origin;
  if (origin.purpose == Purpose::reminder) {
    ++at(event.entity).reminders;
    return;
  }
  if (NoteView(event.copy->note).custody() == Custody::ignored) ++at(event.entity).ignored;
  if (event.copy->state == MessageState::deferred) {
    Time& oldest = at(event.entity).oldest_deferred;
    oldest = std::min(oldest, event.message->stamp.enqueued_time);
  }
  const auto loops = [&](Loop loop, std::int64_t rounds) {
    Symptoms& seen = at(event.entity);
    ++seen.looping;
    if (rounds <= seen.rounds) return;
    seen.loop = loop;
    seen.rounds = rounds;
    seen.looping_message = event.message->id();
  };
  // A dead letter brings the runs that killed it, so it takes more to show that it has gone round.
  const auto has_died = [&] {
    return origin.purpose == Purpose::resubmission || is_sub_queue(history_[event.entity].role);
  };
  const bool was_resent = origin.purpose != Purpose::original && origin.purpose != Purpose::bundle;
  if (const unsigned returns = NoteView(event.copy->note).free_returns(); returns >= 3) {
    loops((*this)[event.entity].last_free_return, returns);
  } else if (was_resent && origin.earlier_attempts >= (has_died() ? 20 : 10)) {
    loops(Loop::resending, origin.earlier_attempts);
  } else if (event.copy->failed_deliveries >= 30 && !has_died()) {
    loops(Loop::high_limit, event.copy->failed_deliveries);
  }
}

}  // namespace brokersim
