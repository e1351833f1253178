#pragma once

#include <algorithm>
#include <cstdint>
#include <queue>
#include <vector>

#include "models/base/fifo.hpp"
#include "models/base/time.hpp"

namespace brokersim {

/// A method of an object, to be called later.
struct Action {
  void (*function)(void*) = nullptr;
  void* object = nullptr;

  template <auto Method, class T>
  static Action of(T& object) {
    return {[](void* self) { (static_cast<T*>(self)->*Method)(); }, &object};
  }
  void operator()() const { function(object); }
};

/// The actions to come, by time and then in the order they were scheduled. A heap is the slowest part of a
/// simulator, so actions that arrive in order wait in plain lanes, and rare alarms in a heap of their own.
class Calendar {
 public:
  Calendar(const Time& now, Duration usual_delay) : now_(now), usual_delay_(usual_delay) {}

  [[nodiscard]] Time now() const { return now_; }

  void after(Duration delay, Action action) {
    if (delay != usual_delay_) return after_other(delay, action);
    usual_.push() = {{later(now_, delay), scheduled_++}, action};
  }
  void at(Time time, Action action) { after(time - now_, action); }
  /// For times that mostly rise from one call to the next.
  void in_turn(Time time, Action action);
  /// For times far ahead.
  void remind(Time time, Action action);

  /// The time of the first action, or `never`.
  [[nodiscard]] Time next_time() {
    return usual_.empty() ? first_other_.time : std::min(usual_.front().key.time, first_other_.time);
  }

  Action take_next() {
    return !usual_.empty() && usual_.front().key < first_other_ ? usual_.pop().action : take_other();
  }

 private:
  struct Key {
    Time time = never;
    std::uint64_t order = ~std::uint64_t{0};

    bool operator<(const Key& other) const {
      return time < other.time || (time == other.time && order < other.order);
    }
  };

  struct Entry {
    Key key;
    Action action;

    bool operator>(const Entry& other) const { return other.key < key; }
  };
  using Heap = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;
  enum class Place : std::uint8_t { instant, rising, others, alarms };

  void after_other(Duration delay, Action action);
  Key enter(Place place, Time time);
  Action take_other();

  const Time& now_;
  Duration usual_delay_;
  std::uint64_t scheduled_ = 0;
  Fifo<Entry> usual_;
  Key first_other_;  ///< of all but `usual_`
  Place first_place_ = Place::others;
  Fifo<Entry> instant_, rising_;
  Heap others_, alarms_;
};

/// A timer that is set far more often than it rings. Moving it later, or stopping it, only writes a number.
class Alarm {
 public:
  Alarm(Calendar& calendar, Action action) : calendar_(calendar), action_(action) {}
  Alarm(const Alarm&) = delete;

  void set(Time time) {
    due_ = time;
    if (time >= armed_for_) return;
    armed_for_ = time;
    calendar_.remind(time, Action::of<&Alarm::wake>(*this));
  }
  void stop() { due_ = never; }
  [[nodiscard]] bool is_set() const { return due_ != never; }

 private:
  void wake() {
    if (calendar_.now() != armed_for_) return;
    armed_for_ = never;
    if (due_ > calendar_.now()) return set(due_);
    due_ = never;
    action_();
  }

  Calendar& calendar_;
  Action action_;
  Time due_ = never;
  Time armed_for_ = never;
};

}  // namespace brokersim
