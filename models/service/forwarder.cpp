#include "models/service/forwarder.hpp"

namespace brokersim {

void Forwarder::run() {
  if (capacity_.is_unlimited()) return broker_.finish_forwarding();
  while (broker_.has_due_forward()) {
    if (!capacity_.takes_time() && !capacity_.admits(EntityId::none)) {  // THR-4
      return next_credits_.set(std::chrono::floor<std::chrono::seconds>(calendar_.now()) + 1s);
    }
    const DueForward due = broker_.take_due_forward();
    if (broker_[due.source].available == 0) continue;
    Forward& forward = forwards_.take() = {this, due.source, due.destination, due.copy->message};
    ++under_way_;
    capacity_.run({Operation::forward, due.source, forward.message->size},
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
  --forwarder->under_way_;
  forwarder->broker_.forward_next(source);
  forwarder->forwards_.give_back(*this);
}

}  // namespace brokersim
