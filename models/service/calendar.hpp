#pragma once

#include <array>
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
  Calendar(const Time& now, Duration usual_delay) : now_(now), usual_delay_(usual_delay) {
    heads_.fill(no_key);
  }

  [[nodiscard]] Time now() const { return now_; }

  void after(Duration delay, Action action) {
    const Entry entry = make_entry(later(now_, delay), action);
    if (delay == usual_delay_ || delay == Duration::zero())
      return join(delay == usual_delay_ ? usual : instant, entry);
    pile(others, entry);
  }
  void at(Time time, Action action) { after(time - now_, action); }

  /// For times that mostly rise from one call to the next.
  void in_turn(Time time, Action action) {
    const Entry entry = make_entry(time, action);
    if (!lanes_[rising].empty() && entry.key < lanes_[rising].back().key) return pile(others, entry);
    join(rising, entry);
  }

  /// For times far ahead.
  void remind(Time time, Action action) { pile(alarms, make_entry(time, action)); }

  /// The time of the first action, or `never`.
  Time next_time() {
    Key first = heads_[0];
    first_ = 0;
    for (std::size_t place = 1; place < heads_.size(); ++place) {
      const bool is_earlier = heads_[place] < first;
      first = is_earlier ? heads_[place] : first;
      first_ = is_earlier ? place : first_;
    }
    return Time(Duration(static_cast<Duration::rep>(first >> 64U)));
  }

  /// Removes the action that `next_time` has just found.
  Action take_next() {
    if (first_ < lanes_.size()) {
      Fifo<Entry>& lane = lanes_[first_];
      const Action action = lane.pop().action;
      heads_[first_] = lane.empty() ? no_key : lane.front().key;
      return action;
    }
    Heap& heap = heaps_[first_ - lanes_.size()];
    const Action action = heap.top().action;
    heap.pop();
    heads_[first_] = heap.empty() ? no_key : heap.top().key;
    return action;
  }

 private:
  using Key = __uint128_t;  ///< the time, then the order of scheduling
  static constexpr Key no_key = ~Key{0} >> 1U;

  struct Entry {
    Key key = 0;
    Action action;

    bool operator>(const Entry& other) const { return key > other.key; }
  };
  using Heap = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;
  enum Place : std::uint8_t { usual, instant, rising, others, alarms };

  Entry make_entry(Time time, Action action) {
    return {(static_cast<Key>(time.time_since_epoch().count()) << 64U) | scheduled_++, action};
  }

  void join(Place place, const Entry& entry) {
    if (lanes_[place].empty()) heads_[place] = entry.key;
    lanes_[place].push(entry);
  }

  void pile(Place place, const Entry& entry) {
    Heap& heap = heaps_[place - lanes_.size()];
    heap.push(entry);
    heads_[place] = heap.top().key;
  }

  const Time& now_;
  Duration usual_delay_;
  std::uint64_t scheduled_ = 0;
  std::size_t first_ = 0;
  std::array<Key, 5> heads_{};
  std::array<Fifo<Entry>, 3> lanes_;
  std::array<Heap, 2> heaps_;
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
