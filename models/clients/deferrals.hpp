#pragma once

#include <deque>
#include <optional>

#include <absl/container/btree_set.h>

#include "models/clients/convoy_progress.hpp"
#include "models/clients/world.hpp"

namespace brokersim {

class Receiver;

/// The store in which the consumers of one entity keep the numbers of the messages they deferred, and
/// learn when to fetch them. It survives crashes. It reads the history of the entity and of those upstream.
class Deferrals final : public Observer {
 public:
  Deferrals(World& world, EntityId entity)
      : world_(world), entity_(entity), ids_(world.seed(), "deferrals", "newid") {}

  void add_wait(const WaitFor& wait);
  void add_receiver(Receiver& receiver) { receivers_.push_back(&receiver); }
  [[nodiscard]] bool follows_predecessors() const { return follows_predecessors_; }
  void record(const Event& event) override;

  [[nodiscard]] bool must_wait(const WaitFor& wait, const Delivery& delivery);
  /// Keeps a message that has just been deferred until its wait is over.
  void keep(const Delivery& delivery, const WaitFor& wait, Duration timeout);
  /// Has a deferred message fetched, unless its number is being kept.
  void recall(SequenceNumber number);
  /// A reminder is sent before its message is deferred, and may come back first. It then takes effect
  /// when the deferral ends.
  void begin_deferral(SequenceNumber number) { being_deferred_[number] = false; }
  void end_deferral(SequenceNumber number);
  void remind(SequenceNumber number);

  /// A number to fetch now, in a session or with "" in none. It is kept until its message leaves.
  std::optional<SequenceNumber> take(const std::string& session_id);
  /// The fetch did not take place.
  void give_back(SequenceNumber number);
  /// A session with something to fetch, which no receiver holds or is accepting. It is now the receiver's.
  std::optional<std::string> claim_session(Receiver& receiver);
  void hold_session(const std::string& session_id, Receiver& receiver);
  void leave_session(const std::string& session_id, const Receiver& receiver);
  /// Someone else holds a claimed session: it is offered again in a second.
  void postpone_session(const std::string& session_id);

  [[nodiscard]] bool has_work() const { return !ready_.empty() || !timeouts_.empty() || !stirred_.empty(); }
  [[nodiscard]] bool has_forgotten_any() const;

 private:
  struct Kept {
    CopyRef copy;
    Time timeout = never;
    bool is_waiting = false;
    bool gave_up = false;
  };

  ConvoyProgress& progress_of(const Category& category);
  std::size_t place_of(const WaitFor& wait) const;
  void follow(const Event& event, const Message& message);
  void notice_matches(const Event& event);
  void end_wait(SequenceNumber number);
  void make_ready(SequenceNumber number);
  void forget(SequenceNumber number);
  void stir() { stir_.set(world_.service.now()); }
  void on_stirred();
  void on_timeout();
  void on_postponed();
  [[nodiscard]] std::string session_of(const Kept& kept) const;

  World& world_;
  EntityId entity_;
  Random ids_;
  std::vector<const WaitFor*> conditions_;
  bool follows_predecessors_ = false;
  std::vector<Receiver*> receivers_;
  std::deque<ConvoyProgress> progress_;  ///< by the category's slot
  std::vector<std::uint32_t> stirred_;   ///< slots in which a predecessor may have passed

  absl::btree_map<SequenceNumber, Kept> kept_;
  std::map<SequenceNumber, bool> being_deferred_;  ///< whether its reminder has come already
  absl::btree_set<std::pair<Time, SequenceNumber>> timeouts_;
  absl::btree_map<std::string, absl::btree_set<SequenceNumber>> ready_;  ///< by session
  absl::flat_hash_map<std::string, Receiver*> holders_;                  ///< null while postponed
  std::vector<std::string> postponed_;
  Alarm stir_{world_.service.calendar, Action::of<&Deferrals::on_stirred>(*this)};
  Alarm timeout_{world_.service.calendar, Action::of<&Deferrals::on_timeout>(*this)};
  Alarm postponement_{world_.service.calendar, Action::of<&Deferrals::on_postponed>(*this)};
};

}  // namespace brokersim
