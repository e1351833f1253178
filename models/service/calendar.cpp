#include "models/service/calendar.hpp"

namespace brokersim {

Calendar::Entry Calendar::enter(Place place, Time time, Action action) {
  const Entry entry{{time, scheduled_++}, action};
  if (time < first_other_.key.time) {
    first_other_ = entry;
    first_place_ = place;
    find_first();
  }
  return entry;
}

void Calendar::add_other(Time time, Action action) {
  if (time == now_) return instant_.push(enter(Place::instant, time, action));
  others_.push(enter(Place::others, time, action));
}

void Calendar::in_turn(Time time, Action action) {
  if (!rising_.empty() && time < rising_.back().key.time)
    return others_.push(enter(Place::others, time, action));
  rising_.push(enter(Place::rising, time, action));
}

void Calendar::remind(Time time, Action action) { alarms_.push(enter(Place::alarms, time, action)); }

void Calendar::drop_other() {
  if (first_place_ >= Place::others) {
    (first_place_ == Place::others ? others_ : alarms_).pop();
  } else {
    (first_place_ == Place::instant ? instant_ : rising_).drop();
  }
  first_other_.key = {};
  const auto consider = [&](const Entry& entry, Place place) {
    if (!(entry.key < first_other_.key)) return;
    first_other_ = entry;
    first_place_ = place;
  };
  if (!others_.empty()) consider(others_.top(), Place::others);
  if (!alarms_.empty()) consider(alarms_.top(), Place::alarms);
  if (!instant_.empty()) consider(instant_.front(), Place::instant);
  if (!rising_.empty()) consider(rising_.front(), Place::rising);
}

}  // namespace brokersim
