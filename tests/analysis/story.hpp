#pragma once

#include <deque>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"

namespace brokersim {

/// Writes out a history by hand, passing notes on as the models do.
class Story {
 public:
  struct Copy {
    EntityId entity;
    Message message;
    CopyFacts facts;
    bool stored = true;
  };

  explicit Story(Window window = {}) : analysis(history, window) { history.subscribe(analysis); }

  Vocabulary vocabulary{.reasons = {"poison", "bad data"}, .has_categories = true};
  History history;
  Analysis analysis;
  const Client& producer = history.add_client("shop", "shop");
  const Client& worker = history.add_client("worker", "worker");
  const EntityId queue = add("q");
  const EntityId dead_letters = add("q/$DeadLetterQueue", Role::dead_letter_queue, queue);

  EntityId add(std::string path, Role role = Role::queue, EntityId parent = EntityId::none) {
    if (role != Role::dead_letter_queue && role != Role::transfer_queue) vocabulary.paths.push_back(path);
    history.entities.push_back({std::move(path), role, parent});
    return static_cast<EntityId>(history.entities.size() - 1);
  }

  void wait(Duration duration) { history.now += duration; }

  Message message(std::uint64_t index, std::uint32_t slot = 0) {
    Message made;
    made.origin = {&producer, ++made_,
                   std::make_shared<Category>(Category{"order-" + std::to_string(slot + 1), slot}), index,
                   history.now};
    return made;
  }

  /// What the broker or a handler makes from a copy.
  static Message made_from(const Copy& copy, Purpose purpose = Purpose::original) {
    Message made = copy.message;
    made.origin.purpose = purpose;
    made.origin.note = copy.facts.note;
    return made;
  }

  void tell(EventKind kind, EntityId entity, const Message& about, const Client* client = nullptr) {
    history.record({.kind = kind, .entity = entity, .message = &about, .client = client});
  }

  Copy& store(EntityId entity, const Message& about, Route route = Route::send,
              MessageState state = MessageState::active) {
    Copy& copy = copies_.emplace_back(Copy{entity, about, {SequenceNumber{copies_.size() + 1}, 0, state}});
    copy.facts.note = about.origin.note;
    happen(copy, {.kind = state == MessageState::active ? EventKind::enqueued : EventKind::scheduled,
                  .route = route});
    return copy;
  }

  Copy& send(EntityId entity, const Message& about, MessageState state = MessageState::active) {
    tell(EventKind::sent, entity, about, about.origin.purpose == Purpose::original ? &producer : &worker);
    return store(entity, about, Route::send, state);
  }
  Copy& send(std::uint64_t index) { return send(queue, message(index)); }

  void happen(Copy& copy, Event event) {
    event.entity = copy.entity;
    event.message = &copy.message;
    event.copy = &copy.facts;
    history.record(event);
    if (event.kind == EventKind::deferred) copy.facts.state = MessageState::deferred;
    if (!removes_copy(event.kind)) return;
    copy.facts.fate = event.kind;
    copy.stored = false;
  }
  void happen(Copy& copy, EventKind kind, std::string_view detail = {}) {
    happen(copy, {.kind = kind, .client = &worker, .amount = 1, .detail = detail});
  }

  void leave(Copy& copy, EventKind kind, std::string_view detail = {}) {
    happen(copy, kind, detail);
    happen(copy, EventKind::forgotten);
  }

  void begin(Copy& copy, std::string_view detail = {}) {
    happen(copy, EventKind::delivered);
    happen(copy, EventKind::handler_started, detail);
  }
  void end(Copy& copy, Outcome outcome = Outcome::complete, std::string_view detail = {}) {
    happen(copy, {.kind = EventKind::handler_ended, .outcome = outcome, .client = &worker, .detail = detail});
  }
  void handle(Copy& copy, Outcome outcome) {
    begin(copy);
    end(copy, outcome);
  }
  void process(Copy& copy, Outcome outcome = Outcome::complete) {
    handle(copy, outcome);
    leave(copy, EventKind::completed);
  }

  Copy& dead_letter(Copy& copy, std::string_view reason) {
    leave(copy, EventKind::dead_lettered, reason);
    return store(dead_letters, made_from(copy), Route::dead_letter);
  }

  Copy& activate(Copy& copy) {
    leave(copy, EventKind::activated);
    return store(copy.entity, made_from(copy, copy.message.origin.purpose), Route::schedule);
  }

  Results finish(bool unfinished = false) {
    for (Copy& copy : copies_) {
      if (copy.stored) happen(copy, EventKind::remaining);
    }
    return analysis.finish(unfinished);
  }

  [[nodiscard]] Expectation expectation(const std::string& text) const {
    return parse_expectation(text, {"test.yaml", 7}, vocabulary);
  }
  Verdict check(const std::string& text) { return analysis.check(expectation(text)); }

  /// -1 where there is nothing to measure.
  double operator[](const std::string& metric) { return check(metric + " == 0").left.value_or(-1); }

 private:
  std::deque<Copy> copies_;
  std::uint64_t made_ = 0;
};

}  // namespace brokersim
