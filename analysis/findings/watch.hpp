#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "analysis/batch.hpp"
#include "analysis/findings/session_watch.hpp"
#include "analysis/findings/trend.hpp"
#include "analysis/note.hpp"
#include "analysis/results.hpp"

namespace brokersim {

using Counts = std::map<std::string, std::int64_t, std::less<>>;

/// Why a message that is still there at the end keeps coming back.
enum class Loop : std::uint8_t { unsettled, crash, dead_letter_queue, resending, high_limit };

/// What takes the most room in a queue or topic.
struct Filler {
  EntityId entity = EntityId::none;
  std::optional<MessageState> state;  ///< none for session state
  Bytes size;
};

/// What was seen at an entity, beyond its tally.
struct Symptoms {
  // Locks that ran out.
  std::int64_t expired_in_buffer = 0;
  std::int64_t expired_after_buffer = 0;  ///< early in a handler, as the buffer had used most of the lock
  std::int64_t expired_in_handler = 0;
  std::int64_t late_starts = 0;
  Time orphaned_locks_until = Time::min();  ///< a crash or a dropped link explains expiries until then

  std::int64_t abandoned_to_death = 0;
  std::int64_t abandons = 0;         ///< of those
  Duration shortest_life = forever;  ///< of those
  std::int64_t ignored = 0;          ///< deliveries that a handler left unsettled
  Time last_refused_receive = Time::min();
  Error receive_error = Error::none;  ///< of that refusal
  const Client* refused_consumer = nullptr;
  Counts failed_forwards;  ///< by reason
  std::string forwards_to;

  // Sends by its consumers' handlers that failed for good.
  std::int64_t failed_sends = 0;
  Error send_error = Error::none;  ///< of the latest
  EntityId failed_destination = EntityId::none;

  std::int64_t bundled = 0;          ///< operations that needed no send of their own
  const Client* producer = nullptr;  ///< as samples have it
  bool has_several_producers = false;

  // Sends of messages with a category.
  std::int64_t overlapping_sends = 0;
  const Client* overlapping_sender = nullptr;
  std::int64_t keyless_sends = 0;

  std::map<std::string, Time, std::less<>> unmatched_rules;  ///< with when they were added
  std::int64_t enqueued_before_default = 0;
  Time default_added;
  bool default_has_matched = false;
  std::int64_t leaked = 0;
  Duration leak_lasted{};
  std::int64_t rules = 0;

  Bytes session_state;
  std::optional<Filler> filler;  ///< when the queue or topic was first found full
  Time full_at;
  std::int64_t refused_as_full = 0;

  // Its consumers' calls, while the load lasted and messages waited.
  double call_seconds = 0;
  double busy_call_seconds = 0;

  double hoarded_seconds = 0;
  double hoarded_message_seconds = 0;
  std::int64_t largest_hoard = 0;
  std::int64_t idle_instances = 0;  ///< beside that hoard
  const Client* hoarder = nullptr;

  // At the end.
  std::int64_t reminders = 0;
  Time oldest_deferred = never;
  std::int64_t looping = 0;
  Loop loop = Loop::unsettled;
  std::int64_t rounds = 0;  ///< of `looping_message`, which has gone round the most
  std::string looping_message;
  Loop last_free_return = Loop::unsettled;

  std::unique_ptr<Trend> trend;
  std::unique_ptr<SessionWatch> sessions;
};

/// What was seen of one instance of a consumer.
struct Activity {
  std::int64_t running = 0;  ///< calls
  std::int64_t buffered = 0;
  bool has_succeeded = false;
  bool has_kept_order = false;  ///< it processed a message that had a predecessor
  Time last_start = Time::min();
};

/// Gathers what findings are made from. Common events cost it a few stores; the rest comes from rare
/// events, and from samples that grow sparser as the run goes on.
class Watch {
 public:
  Watch(const History& history, Tallies& tallies, Window window)
      : history_(history), tallies_(tallies), window_(window) {}

  /// Call it before a rare event is counted anywhere. Of the common ones, creations and handlers' ends do.
  void advance(Time now) {
    if (now > next_sample_ && first_created_ != never) [[unlikely]]
      sample(now);
  }

  void created(const Event& event) {
    if (event.time > next_sample_) [[unlikely]]
      sample_creation(event);
    last_created_ = event.time;
  }

  void sent(const Event& event) {
    const Origin& origin = event.message->origin;
    if (!origin.category) {
      if (origin.operations) [[unlikely]]
        sent_bundle(event);
    } else if (origin.category->length > origin.index || event.message->session_id.empty()) {
      sent_at_risk(event);
    }
  }

  void follow_sessions(EventKind kind, const Event& event) {
    if (has_sessions_ && (kind == EventKind::enqueued || kind == EventKind::deferred || removes_copy(kind)))
      record_for_sessions(event);
  }

  void delivered(const Event& event) {
    NoteView(event.copy->note).set(Custody::buffered);
    if (event.client != nullptr && event.client->prefetch_count > 0) entered_buffer(event);
  }

  void handler_started(const Event& event) {
    if (is_latest_delivery(event)) NoteView(event.copy->note).set(Custody::running);
    if (event.client == nullptr) return;
    Activity& activity = activity_of(*event.client);
    activity.last_start = event.time;
    if (!continues_batch(event)) ++activity.running;
    if (event.client->prefetch_count > 0) left_buffer(event);
  }

  void handler_ended(const Event& event, bool succeeded) {
    advance(event.time);
    if (is_latest_delivery(event)) {
      NoteView(event.copy->note)
          .set(event.outcome == Outcome::ignore        ? Custody::ignored
               : event.outcome == Outcome::interrupted ? Custody::interrupted
                                                       : Custody::handled);
    }
    if (event.client == nullptr) return;
    Activity& activity = activity_of(*event.client);
    if (!continues_batch(event)) --activity.running;
    if (succeeded && !activity.has_kept_order) {
      const Origin& origin = event.message->origin;
      activity.has_succeeded = true;
      activity.has_kept_order = origin.index > 1 || is_later_bundle(origin);
    }
    if (event.client->prefetch_count > 0) forget_start(event);
  }

  void worked(const Event& event) {
    const std::size_t id = index_of(event.entity);
    all_work_ += static_cast<double>(event.amount);
    if (id >= work_.size()) [[unlikely]] {
      if (event.entity == EntityId::none) return;
      work_.resize(history_.entities.size());
    }
    work_[id] += static_cast<double>(event.amount);
  }

  void remains(const Event& event);
  [[gnu::noinline]] void record_uncommon(const Event& event);
  void finish();

  [[nodiscard]] const Symptoms& operator[](EntityId entity) const;
  [[nodiscard]] Activity operator[](const Client& client) const {
    const Activity* activity = activities_.find(client.index);
    return activity != nullptr ? *activity : Activity{};
  }

  /// A queue or topic, with its subscriptions and all their sub-queues.
  [[nodiscard]] const std::vector<EntityId>& family_of(EntityId top) const {
    return families_[index_of(top)];
  }

  [[nodiscard]] Time last_created() const { return last_created_; }
  /// Whether the producers kept going for long enough that their rate stands for a steady load.
  [[nodiscard]] bool load_was_sustained() const;

  [[nodiscard]] const Counts& throttled() const { return throttled_; }     ///< by operation
  [[nodiscard]] const std::vector<double>& work() const { return work_; }  ///< by entity
  [[nodiscard]] double all_work() const { return all_work_; }
  [[nodiscard]] const std::map<std::string, double, std::less<>>& overheads() const { return overheads_; }

 private:
  /// The consumers of an entity, at one moment.
  struct Crew {
    std::int64_t running = 0;
    std::int64_t in_handlers = 0;  ///< messages, at most
    std::int64_t calls = 0;
    std::int64_t slots = 0;
    std::int64_t idle = 0;  ///< instances
    std::int64_t hoard = 0;
    const Client* hoarder = nullptr;
  };

  static bool is_latest_delivery(const Event& event) { return event.amount > event.copy->failed_deliveries; }
  static bool is_later_bundle(const Origin& origin) {
    return origin.operations && origin.number > 1 && !origin.operations->empty() &&
           origin.operations->front().origin.category;
  }

  Activity& activity_of(const Client& client) { return activities_[client.index]; }
  Symptoms& at(EntityId entity);
  [[gnu::noinline]] void sample_creation(const Event& event);
  [[gnu::noinline]] void sent_at_risk(const Event& event);
  [[gnu::noinline]] void sent_bundle(const Event& event);
  [[gnu::noinline]] void record_for_sessions(const Event& event);
  [[gnu::noinline]] void entered_buffer(const Event& event);
  [[gnu::noinline]] void left_buffer(const Event& event);
  [[gnu::noinline]] void forget_start(const Event& event);

  [[gnu::noinline]] void sample(Time now);
  void begin(Time now);
  void count_crews();
  void add_to_trend(EntityId entity, Time time, double span, bool is_mark);
  void list_families();
  void send_failed(const Event& event);
  void refused(const Event& event);
  void lock_expired(const Event& event);
  void came_back(const Event& event);
  void dead_lettered(const Event& event);
  void found_full(EntityId entity, Time now);
  void rule_changed(const Event& event);
  void intervened(const Event& event);

  const History& history_;
  Tallies& tallies_;
  Window window_;
  Time next_sample_ = Time::min();
  Time first_created_ = never;
  Time last_created_;
  bool has_sessions_ = false;
  Slots<Activity> activities_;                       ///< by client
  std::vector<std::unique_ptr<Symptoms>> symptoms_;  ///< by entity; null where there are none
  std::vector<std::vector<EntityId>> families_;      ///< by entity; empty but for queues and topics
  std::vector<double> work_;
  double all_work_ = 0;
  std::map<std::string, double, std::less<>> overheads_;
  Counts throttled_;

  Time last_sample_;
  Time last_trend_point_ = Time::min();
  Trend::Marks marks_{};
  std::vector<Crew> crews_;                             ///< by entity
  absl::flat_hash_map<const CopyFacts*, Time> starts_;  ///< of running handlers whose clients prefetch
  const CopyFacts* just_abandoned_ = nullptr;
};

}  // namespace brokersim
