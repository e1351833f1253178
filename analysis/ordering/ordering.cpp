#include "analysis/ordering/ordering.hpp"

namespace brokersim {

void Ordering::missed(const Event& event) {
  if (event.copy->state == MessageState::scheduled || NoteView(event.copy->note).dealt_with()) return;
  note_unprocessed(event, event.entity);
}

void Ordering::retry_swallowed(const Event& event) {
  // A subscription's retry is sent to its topic, but is missed at the subscription.
  const EntityId source = source_of(event.client);
  note_unprocessed(event, source != EntityId::none ? source : event.entity);
}

void Ordering::note_unprocessed(const Event& event, EntityId entity) {
  if (!has_category(event)) return;
  const Origin& origin = event.message->origin;
  Lane& lane = categories_[origin.category->slot][entity];
  if (origin.index != lane.processed.index) lane.unprocessed.insert(origin.index);
}

void Ordering::category_closed(std::size_t slot) {
  if (categories_.find(slot) == nullptr) return;
  add_gaps(categories_[slot], Count::gaps);
  categories_[slot].lanes.clear();
}

void Ordering::count_open_gaps() {
  tallies_.zero(Count::open_gaps);
  for (const Convoy& convoy : categories_) add_gaps(convoy, Count::open_gaps);
}

void Ordering::add_gaps(const Convoy& convoy, Count count) {
  for (const Lane& lane : convoy.lanes) tallies_[lane.entity][count] += lane.gaps();
}

Ordering::Place Ordering::place_of_bundle(const Event& event) {
  const std::vector<Message>& operations = *event.message->origin.operations;
  if (operations.empty() || operations.front().origin.producer == nullptr) return {};
  const Origin& first = operations.front().origin;
  return {&bundles_[first.producer->index][event.entity], first.number};
}

EntityId Ordering::source_of(const Client* client) const {
  const Reader* reader = client != nullptr ? readers_.find(client->index) : nullptr;
  return reader != nullptr ? reader->source : EntityId::none;
}

Cause Ordering::cause_of(Route route) {
  switch (route) {
    case Route::schedule:
      return Cause::schedule;
    case Route::forward:
    case Route::slow_topic:
      return Cause::forwarding;
    case Route::slow_partition:
      return Cause::partition;
    case Route::dead_letter:
      return Cause::redelivery;
    case Route::send:
      break;
  }
  return Cause::send;
}

Cause Ordering::cause_of_late_send(const Event& event) const {
  const Origin& origin = event.message->origin;
  if (origin.purpose == Purpose::retry) return Cause::schedule;
  if (origin.purpose == Purpose::resubmission) return Cause::redelivery;

  // A handler that passes a message on has lost a race if a later message, or bundle, has reached another.
  const auto later_began = [&](const Slots<Convoy>& convoys, std::size_t slot, std::uint64_t index) {
    const Convoy* convoy = convoys.find(slot);
    const Lane* lane = convoy != nullptr ? convoy->find(source_of(event.client)) : nullptr;
    return lane != nullptr && lane->started.index > index;
  };
  const bool raced =
      (origin.category && later_began(categories_, origin.category->slot, origin.index)) ||
      (origin.producer != nullptr && later_began(bundles_, origin.producer->index, origin.number));
  return raced ? Cause::concurrency : Cause::send;
}

Cause Ordering::cause_of_late_delivery(const Event& event) const {
  if (event.copy->state == MessageState::deferred) return Cause::deferral;
  if (NoteView(event.copy->note).has(NoteView::delivered)) return Cause::redelivery;
  const EntityFacts& entity = history_[event.entity];
  const bool partitioned =
      entity.partitioned || (entity.role == Role::subscription && history_[entity.parent].partitioned);
  return partitioned ? Cause::partition : Cause::concurrency;
}

void Ordering::processed_late(const Event& event, const Lane& lane) {
  NoteView note(event.copy->note);
  Tally& tally = tallies_[event.entity];
  if (note.has(NoteView::processed)) {
    ++tally[Count::stale_reprocessed];
    return;
  }
  note.mark_once(Cause::concurrency);
  tally.add(Count::ordering_violations, name_of(note.cause()));
  if (++violations_ <= skipped_ || first_violations_.size() == violations_kept) return;
  const Origin& origin = event.message->origin;
  first_violations_.push_back({event.time, event.entity, origin.category->name, origin.index,
                               event.message->id(), lane.processed.index, note.cause()});
}

}  // namespace brokersim
