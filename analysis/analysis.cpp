#include "analysis/analysis.hpp"

#include "analysis/account/account.hpp"
#include "analysis/findings/diagnosis.hpp"
#include "analysis/fingerprint.hpp"
#include "analysis/metrics/flow_meter.hpp"
#include "analysis/metrics/selector.hpp"
#include "analysis/ordering/ordering.hpp"

namespace brokersim {

class Analysis::Checkers {
 public:
  Checkers(const History& history, Window window, Scrutiny scrutiny)
      : history_(history),
        ordering_(history, tallies_),
        flow_(window),
        watch_(history, tallies_, window),
        scrutiny_(scrutiny) {}

  void record(EventKind kind, const Event& event);
  void skip_violations(std::uint64_t count) { ordering_.skip_violations(count); }
  Results results();
  std::vector<Finding> findings(const Results& results) {
    watch_.finish();
    return diagnose({history_, watch_, results}, scrutiny_);
  }

 private:
  /// What every event at an entity does. As the kind is a constant, only its own share is compiled.
  template <EventKind kind>
  Tally& enter(const Event& event) {
    const Charge charge = charge_for({.kind = kind, .message = event.message});
    return enter(event, kind, charge);
  }

  Tally& enter(const Event& event, EventKind kind, Charge charge) {
    Tally& tally = tallies_[event.entity];
    if (charge.operations != 0) tally.billed[index_of(charge.kind)] += charge.operations;
    tally.stock.follow(kind, event.copy);
    if (kind == EventKind::enqueued || kind == EventKind::scheduled) tally.stored += event.message->size;
    if (removes_copy(kind)) tally.stored -= event.message->size;
    watch_.follow_sessions(kind, event);
    if (removes_copy(kind) && event.copy->fate != EventKind::remaining) ++tally[Count::left_twice];
    return tally;
  }

  [[gnu::noinline]] void record_uncommon(const Event& event);
  void completed(const Event& event, Tally& tally);
  void handler_ended(const Event& event);
  void duplicate_dropped(const Event& event, Tally& tally);
  void dead_lettered(const Event& event);
  [[gnu::noinline]] void forgotten_unprocessed(const Event& event);
  void count_dead_letters();
  [[nodiscard]] EntityId owner_of(EntityId entity) const;

  const History& history_;
  Tallies tallies_;
  Ordering ordering_;
  FlowMeter flow_;
  Watch watch_;
  Scrutiny scrutiny_;
  std::optional<DeadLetter> first_dead_letter_;
  Fingerprint fingerprint_;
};

/// The events that every message has.
void Analysis::Checkers::record(EventKind kind, const Event& event) {
  if (!is_bookkeeping(kind)) fingerprint_.add(kind, event);
  switch (kind) {
    case EventKind::created:
      watch_.created(event);
      ++tallies_[event.entity][Count::created];
      break;
    case EventKind::sent:
      ++enter<EventKind::sent>(event)[Count::sent];
      fingerprint_.add(event.message->message_id);
      if (const Origin& origin = event.message->origin; origin.category)
        fingerprint_.add(origin.category->name);
      ordering_.sent(event);
      watch_.sent(event);
      break;
    case EventKind::enqueued:
      ++enter<EventKind::enqueued>(event)[Count::enqueued];
      NoteView(event.copy->note).start_afresh();
      ordering_.enqueued(event);
      break;
    case EventKind::delivered:
      ++enter<EventKind::delivered>(event)[Count::deliveries];
      ordering_.delivered(event);
      watch_.delivered(event);
      break;
    case EventKind::handler_started:
      ++tallies_[event.entity][Count::handler_runs];
      ordering_.handler_started(event);
      watch_.handler_started(event);
      break;
    case EventKind::handler_ended:
      handler_ended(event);
      break;
    case EventKind::completed:
      completed(event, enter<EventKind::completed>(event));
      break;
    case EventKind::forgotten:
      if (event.copy->fate == EventKind::remaining) ++tallies_[event.entity][Count::vanished];
      if (!NoteView(event.copy->note).dealt_with()) forgotten_unprocessed(event);
      break;
    case EventKind::worked:
      watch_.worked(event);
      break;
    case EventKind::remaining:
      watch_.advance(event.time);
      watch_.remains(event);
      ++tallies_[event.entity].remaining[event.copy->state];
      ordering_.missed(event);
      break;
    case EventKind::category_closed:
      ordering_.category_closed(static_cast<std::size_t>(event.amount));
      break;
    case EventKind::entity_created:
      fingerprint_.add(history_[event.entity].path);
      watch_.record_uncommon(event);
      break;
    default:
      record_uncommon(event);
  }
}

void Analysis::Checkers::record_uncommon(const Event& event) {
  watch_.advance(event.time);
  Tally& tally = enter(event, event.kind, charge_for(event));
  watch_.record_uncommon(event);
  switch (event.kind) {
    case EventKind::send_failed:
      tally.add(Count::send_failed, name_of(event.error));
      break;
    case EventKind::duplicate_dropped:
      duplicate_dropped(event, tally);
      break;
    case EventKind::unrouted:
      ++tally[Count::unrouted];
      break;
    case EventKind::scheduled:
      NoteView(event.copy->note).start_afresh();
      break;
    case EventKind::deferred:
      ++tally[Count::deferrals];
      break;
    case EventKind::taken:
      completed(event, tally);
      break;
    case EventKind::forwarded:
      ++tally[Count::forwarded];
      break;
    case EventKind::dead_lettered:
      dead_lettered(event);
      break;
    case EventKind::expired:
      ++tally[Count::expired];
      [[fallthrough]];
    case EventKind::dropped:
    case EventKind::destroyed:
      ordering_.missed(event);
      break;
    case EventKind::lock_lost:
      ++tally[Count::lock_lost];
      break;
    case EventKind::throttled:
      ++tally[Count::throttled];
      break;
    default:
      break;
  }
}

void Analysis::Checkers::completed(const Event& event, Tally& tally) {
  ++tally[Count::completed];
  flow_.completed(event, tally);
}

void Analysis::Checkers::handler_ended(const Event& event) {
  const bool succeeded = is_success(event.outcome);
  ordering_.handler_ended(event, succeeded);
  watch_.handler_ended(event, succeeded);
  Tally& tally = tallies_[event.entity];
  if (event.outcome == Outcome::retry_later) flow_.handled(event, tally, Sequel::retried);
  if (!succeeded) return;
  flow_.handled(event, tally, event.outcome == Outcome::send ? Sequel::passed_on : Sequel::none);
  NoteView note(event.copy->note);
  if (note.has(NoteView::processed)) ++tally[Count::reprocessed];
  note.set(NoteView::processed);
}

void Analysis::Checkers::duplicate_dropped(const Event& event, Tally& tally) {
  ++tally[Count::duplicates_dropped];
  const Purpose purpose = event.message->origin.purpose;
  if (purpose == Purpose::retry) ordering_.retry_swallowed(event);
  if (purpose == Purpose::retry || purpose == Purpose::resubmission) {
    tally.add(Count::lost, name_of(Loss::swallowed_retry));
  }
}

void Analysis::Checkers::dead_lettered(const Event& event) {
  const EntityId owner = owner_of(event.entity);
  const std::string_view reason = event.detail.empty() ? no_reason : event.detail;
  tallies_[owner].add(Count::dead_lettered, reason);
  if (!first_dead_letter_) first_dead_letter_ = {event.time, owner, event.message->id(), std::string(reason)};
  ordering_.missed(event);
}

// A handler may outlast its copy (CLI-6), so only now is it certain that the copy was never processed.
void Analysis::Checkers::forgotten_unprocessed(const Event& event) {
  if (event.message->origin.purpose == Purpose::reminder) return;
  const auto lose = [&](Loss loss) { tallies_[event.entity].add(Count::lost, name_of(loss)); };
  const EventKind fate = event.copy->fate;
  if (fate == EventKind::completed || fate == EventKind::taken) ordering_.missed(event);
  if (fate == EventKind::taken) lose(Loss::receive_and_delete);
  if (fate == EventKind::expired) lose(Loss::expired);
  if (fate == EventKind::destroyed) lose(Loss::entity_deleted);
  if (fate == EventKind::dropped) lose(Loss::rule_error);
}

EntityId Analysis::Checkers::owner_of(EntityId entity) const {
  while (is_sub_queue(history_[entity].role)) entity = history_[entity].parent;
  return entity;
}

void Analysis::Checkers::count_dead_letters() {
  tallies_.zero(Count::in_dead_letter);
  tallies_.zero(Count::in_transfer_dead_letter);
  for (std::uint32_t id = 0; id < history_.entities.size(); ++id) {
    const EntityFacts& entity = history_.entities[id];
    const auto tally = tallies_.find(EntityId{id});
    if (entity.role != Role::dead_letter_queue || !tally) continue;
    Tally& owner = tallies_[owner_of(entity.parent)];
    owner[Count::in_dead_letter] += tally->stock.total();
    if (history_[entity.parent].role == Role::transfer_queue) {
      owner[Count::in_transfer_dead_letter] += tally->stock.total();
    }
  }
}

Results Analysis::Checkers::results() {
  ordering_.count_open_gaps();
  count_dead_letters();
  Results results{.simulated_time = history_.now.time_since_epoch(),
                  .measured_time = flow_.measured_time(),
                  .has_categories = ordering_.saw_categories(),
                  .fingerprint = fingerprint_.value(),
                  .elsewhere = tallies_[EntityId::none],
                  .first_violations = ordering_.first_violations(),
                  .first_dead_letter = first_dead_letter_};
  const auto idle = std::make_shared<Tally>();
  results.entities.reserve(history_.entities.size());
  for (std::uint32_t id = 0; id < history_.entities.size(); ++id) {
    const auto tally = tallies_.find(EntityId{id});
    results.entities.push_back({history_.entities[id], tally ? tally : idle});
  }
  return results;
}

Analysis::Analysis(const History& history, Window window, Scrutiny scrutiny)
    : checkers_(std::make_unique<Checkers>(history, window, scrutiny)) {}

Analysis::~Analysis() = default;

[[gnu::flatten]] void Analysis::record(const Event& event) { checkers_->record(event.kind, event); }

template <EventKind kind>
[[gnu::flatten]] void Analysis::record_as(Observer* self, const Event& event) {
  static_cast<Analysis*>(self)->checkers_->record(kind, event);
}

Observer::Recorder Analysis::recorder_of(EventKind kind) const {
  using enum EventKind;
  const auto among = [&]<EventKind... common> {
    Recorder recorder = Observer::recorder_of(kind);
    ((recorder = kind == common ? &record_as<common> : recorder), ...);
    return recorder;
  };
  return among.operator()<created, sent, enqueued, delivered, handler_started, handler_ended, completed,
                          forgotten, worked, remaining>();
}

void Analysis::skip_violations(std::uint64_t count) { checkers_->skip_violations(count); }

Verdict Analysis::check(const Expectation& expectation) {
  return judge({&expectation, 1}, checkers_->results()).front();
}

Results Analysis::finish(bool unfinished) {
  Results results = checkers_->results();
  results.unfinished = unfinished;
  results.imbalances = audit(results);
  results.findings = checkers_->findings(results);
  return results;
}

}  // namespace brokersim
