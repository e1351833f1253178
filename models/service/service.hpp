#pragma once

#include "models/service/dispatcher.hpp"
#include "models/service/forwarder.hpp"

namespace brokersim {

/// A namespace in time: the broker, its capacity, and those who wait for either.
struct Service {
  Service(NamespaceOptions options, const Costs& costs, Duration usual_latency, History& events)
      : history(events),
        broker(std::move(options), history),
        calendar(history.now, usual_latency),
        capacity(costs, broker, calendar) {}

  History& history;
  Broker broker;
  Calendar calendar;
  Capacity capacity;
  Dispatcher dispatcher{broker, capacity};
  Forwarder forwarder{broker, capacity, calendar};

  [[nodiscard]] Time now() const { return history.now; }
  [[nodiscard]] Time next_time() const { return std::min(calendar.next_time(), broker.next_deadline()); }

  /// Does the next thing, at the `time` that `next_time` has just given. The broker's deadlines go first.
  void step(Time time) {
    if (time < broker.next_deadline()) {
      const Action action = calendar.take_next();
      history.now = std::max(time, now());
      action();
    } else {
      broker.advance(std::max(time, now()));
    }
    do {
      if (broker.has_due_forward()) forwarder.run();
      if (broker.wakeups.empty()) return;
      dispatcher.run();
    } while (true);
  }

  [[nodiscard]] bool has_work(Time horizon) const { return broker.has_work(horizon) || forwarder.has_work(); }
};

}  // namespace brokersim
