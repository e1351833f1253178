#include "models/service/calendar.hpp"

namespace brokersim {

Calendar::Key Calendar::enter(Place place, Time time) {
  const Key key{time, scheduled_++};
  if (time < first_other_.time) {
    first_other_ = key;
    first_place_ = place;
  }
  return key;
}

void Calendar::after_other(Duration delay, Action action) {
  if (delay == 0s) return instant_.push({enter(Place::instant, now_), action});
  others_.emplace(enter(Place::others, later(now_, delay)), action);
}

void Calendar::in_turn(Time time, Action action) {
  if (!rising_.empty() && time < rising_.back().key.time)
    return others_.emplace(enter(Place::others, time), action);
  rising_.push({enter(Place::rising, time), action});
}

void Calendar::remind(Time time, Action action) { alarms_.emplace(enter(Place::alarms, time), action); }

Action Calendar::take_other() {
  Action action;
  if (first_place_ >= Place::others) {
    Heap& heap = first_place_ == Place::others ? others_ : alarms_;
    action = heap.top().action;
    heap.pop();
  } else {
    action = (first_place_ == Place::instant ? instant_ : rising_).pop().action;
  }
  first_other_ = {};
  const auto consider = [&](const Entry& entry, Place place) {
    if (!(entry.key < first_other_)) return;
    first_other_ = entry.key;
    first_place_ = place;
  };
  if (!others_.empty()) consider(others_.top(), Place::others);
  if (!alarms_.empty()) consider(alarms_.top(), Place::alarms);
  if (!instant_.empty()) consider(instant_.front(), Place::instant);
  if (!rising_.empty()) consider(rising_.front(), Place::rising);
  return action;
}

}  // namespace brokersim
