#include "models/service/forwarder.hpp"

namespace brokersim {
namespace {

/// With less work queued than this, the namespace has room.
constexpr Duration little_work = 1ms;

}  // namespace

void Forwarder::run() {
  if (capacity_.is_unlimited()) return broker_.finish_forwarding();
  while (broker_.has_due_forward()) {
    if (!capacity_.takes_time() && !capacity_.admits(EntityId::none)) {  // THR-4
      return next_credits_.set(later(std::chrono::floor<std::chrono::seconds>(calendar_.now()), 1s));
    }
    const DueForward due = broker_.take_due_forward();
    if (broker_[due.source].available == 0) continue;
    pumps_[index_of(due.source)].waiting.push(
        &(forwards_.take() = {this, due.source, due.destination, due.copy->message}));
    ++unfinished_;
    pump(due.source);
  }
}

void Forwarder::pump(EntityId source) {
  Pump& pump = pumps_[index_of(source)];
  while (!pump.waiting.empty() && (pump.under_way == 0 || capacity_.has_less_than(little_work, source))) {
    Forward& forward = *pump.waiting.pop();
    ++pump.under_way;
    capacity_.run({Operation::forward, source, forward.message->size},
                  Action::of<&Forward::reach_destination>(forward));
  }
}

void Forwarder::Forward::reach_destination() {
  const Message& sent = *message;
  forwarder->capacity_.run({Operation::send, destination, {}, {&sent, 1}},
                           Action::of<&Forward::finish>(*this));
}

void Forwarder::Forward::finish() {
  message.reset();
  --forwarder->unfinished_;
  --forwarder->pumps_[index_of(source)].under_way;
  forwarder->broker_.forward_next(source);
  forwarder->pump(source);
  forwarder->forwards_.give_back(*this);
}

}  // namespace brokersim
