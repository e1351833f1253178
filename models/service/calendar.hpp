#pragma once

#include <algorithm>
#include <array>
#include <bit>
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
/// simulator, so actions that arrive in order wait in plain lanes, a few dozen others in a sorted array, and
/// rare alarms in a heap of their own.
class Calendar {
 public:
  Calendar(const Time& now, Duration usual_delay) : now_(now), usual_delay_(usual_delay) {
    first_sorted_ = sorted_.data();
  }
  Calendar(const Calendar&) = delete;

  [[nodiscard]] Time now() const { return now_; }

  void at(Time time, Action action) {
    if (time - now_ == usual_delay_) {
      const bool had_none = usual_.empty();
      usual_.push() = {{time, scheduled_++}, action};
      if (had_none) find_first();
    } else if (first_sorted_ != &sorted_.back() && time != never) {
      Entry* place = ++first_sorted_;
      for (; place[-1].key.time <= time; --place) place[0] = place[-1];
      *place = {{time, scheduled_++}, action};
      find_first();
    } else {
      add_other(time, action);
    }
  }
  void after(Duration delay, Action action) { at(later(now_, delay), action); }
  /// For times that mostly rise from one call to the next.
  void in_turn(Time time, Action action);
  /// For times far ahead.
  void remind(Time time, Action action);

  /// The time of the first action, or `never`.
  [[nodiscard]] Time next_time() const { return next_time_; }

  Action take_next() {
    const Action action = next_action_;
    if (has_other_next_) {
      drop_other();
    } else {
      usual_.drop(has_usual_next_);
      first_sorted_ -= !has_usual_next_;
    }
    find_first();
    return action;
  }

 private:
  struct Key {
    Time time = never;
    std::uint64_t order = ~std::uint64_t{0};

    bool operator<(const Key& other) const { return whole() < other.whole(); }
    [[nodiscard]] __int128_t whole() const {
      return __int128_t{time.time_since_epoch().count()} << 64U | order;
    }
  };

  struct Entry {
    Key key;
    Action action;

    bool operator>(const Entry& other) const { return other.key < key; }
  };

  using Heap = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;
  enum class Place : std::uint8_t { instant, rising, others, alarms };

  /// Which lane is ahead cannot be predicted. So it is not branched on, and is found while an action runs.
  void find_first() {
    const Entry* usual = usual_.empty() ? sorted_.data() : &usual_.front();
    has_usual_next_ = usual->key < first_sorted_->key;
    const Entry* first = select(has_usual_next_, usual, first_sorted_);
    has_other_next_ = first_other_.key.time <= first->key.time && first_other_.key < first->key;
    if (has_other_next_) first = &first_other_;
    next_time_ = first->key.time;
    next_action_ = first->action;
  }
  static const Entry* select(bool condition, const Entry* yes, const Entry* no) {
    const auto bits = [](const Entry* entry) { return std::bit_cast<std::uintptr_t>(entry); };
    return std::bit_cast<const Entry*>(bits(no) ^ ((bits(yes) ^ bits(no)) & -std::uintptr_t{condition}));
  }
  void add_other(Time time, Action action);
  Entry enter(Place place, Time time, Action action);
  void drop_other();

  const Time& now_;
  Duration usual_delay_;
  std::uint64_t scheduled_ = 0;
  Time next_time_ = never;
  Action next_action_;
  bool has_usual_next_ = false;
  bool has_other_next_ = false;
  Fifo<Entry> usual_;
  Entry* first_sorted_ = nullptr;
  Entry first_other_;  ///< of the four places
  Place first_place_ = Place::others;
  Fifo<Entry> instant_, rising_;
  Heap others_, alarms_;
  std::array<Entry, 48> sorted_;  ///< latest first, beginning with one that is never due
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
  [[nodiscard]] Time due() const { return due_; }
  [[nodiscard]] bool is_set() const { return due_ != never; }

 private:
  void wake() {
    if (calendar_.now() != armed_for_) return;
    armed_for_ = never;
    if (due_ > calendar_.now()) return set(due_);
    due_ = never;
    action_();
  }

  Time due_ = never;
  Time armed_for_ = never;
  Calendar& calendar_;
  Action action_;
};

}  // namespace brokersim
