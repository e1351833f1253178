#pragma once

#include <vector>

#include "analysis/batch.hpp"
#include "analysis/metrics/tally.hpp"
#include "analysis/note.hpp"
#include "analysis/ordering/convoy.hpp"
#include "models/history/history.hpp"

namespace brokersim {

/// Finds ordering violations, gaps and overlaps. Wherever a message passes behind a later one it is marked
/// with the cause, unless it has a mark; the mark goes where it is found in order again. A producer's
/// bundles are marked like a convoy of their own, so that their operations inherit the true cause.
class Ordering {
 public:
  static constexpr std::size_t violations_kept = 10;

  Ordering(const History& history, Tallies& tallies) : history_(history), tallies_(tallies) {}

  void sent(const Event& event) {
    const Place place = place_of(event);
    if (place.behind(&Lane::sent)) NoteView(event.message->origin.note).mark_once(cause_of_late_send(event));
  }

  void enqueued(const Event& event) {
    NoteView note(event.copy->note);
    if (place_of(event).behind(&Lane::enqueued)) {
      note.mark_once(cause_of(event.route));
    } else {
      note.unmark();  // it only trailed messages that went elsewhere
    }
  }

  void delivered(const Event& event) {
    NoteView note(event.copy->note);
    if (place_of(event).behind(&Lane::delivered)) note.mark_once(cause_of_late_delivery(event));
    note.set(NoteView::delivered);
  }

  void handler_started(const Event& event) {
    if (!continues_batch(event)) begin_call(event);
    const auto [lane, index] = place_of(event);
    if (lane == nullptr) return;
    lane->started.passes_behind(index);
    if (lane->running > 0 && lane->call != calls_ && has_category(event))
      ++tallies_[event.entity][Count::overlaps];
    ++lane->running;
    lane->call = calls_;
  }

  /// Call it before the copy is noted as processed.
  void handler_ended(const Event& event, bool succeeded) {
    const auto [lane, index] = place_of(event);
    if (lane == nullptr) return;
    --lane->running;
    if (!succeeded || !has_category(event)) return;
    lane->unprocessed.erase(index);
    if (lane->processed.passes_behind(index)) {
      processed_late(event, *lane);
    } else {
      NoteView(event.copy->note).unmark();
    }
  }

  /// The copy has gone, or the run has ended. Processing the same message here later makes up for it.
  void missed(const Event& event);

  /// The retry was discarded, and the copy that it stood for is completed.
  void retry_swallowed(const Event& event);

  void category_closed(std::size_t slot);

  void skip_violations(std::uint64_t count) { skipped_ = count; }

  /// Sets each entity's `open_gaps`.
  void count_open_gaps();

  [[nodiscard]] bool saw_categories() const { return !categories_.empty(); }
  [[nodiscard]] const std::vector<Violation>& first_violations() const { return first_violations_; }

 private:
  /// Where a message stands in its convoy, at the event's entity. There is no lane if it has no convoy.
  struct Place {
    Lane* lane = nullptr;
    std::uint64_t index = 0;

    [[nodiscard]] bool behind(HighWater Lane::* point) const {
      return lane != nullptr && (lane->*point).passes_behind(index);
    }
  };

  struct Reader {
    EntityId source = EntityId::none;  ///< of the messages that its handlers get
  };

  static bool has_category(const Event& event) {
    return event.message->origin.category && event.message->origin.purpose != Purpose::reminder;
  }

  Place place_of(const Event& event) {
    const Origin& origin = event.message->origin;
    if (has_category(event)) return {&categories_[origin.category->slot][event.entity], origin.index};
    return origin.operations ? place_of_bundle(event) : Place{};
  }
  Place place_of_bundle(const Event& event);

  void begin_call(const Event& event) {
    ++calls_;
    if (event.client != nullptr) readers_[event.client->index].source = event.entity;
  }
  [[nodiscard]] EntityId source_of(const Client* client) const;

  static Cause cause_of(Route route);
  [[nodiscard]] Cause cause_of_late_send(const Event& event) const;
  [[nodiscard]] Cause cause_of_late_delivery(const Event& event) const;
  void processed_late(const Event& event, const Lane& lane);
  void note_unprocessed(const Event& event, EntityId entity);
  void add_gaps(const Convoy& convoy, Count count);

  const History& history_;
  Tallies& tallies_;
  Slots<Convoy> categories_;  ///< by slot
  Slots<Convoy> bundles_;     ///< by producer; a bundle's index is the number of its first operation
  Slots<Reader> readers_;     ///< by client
  std::uint64_t calls_ = 0;
  std::uint64_t violations_ = 0;
  std::uint64_t skipped_ = 0;
  std::vector<Violation> first_violations_;
};

}  // namespace brokersim
