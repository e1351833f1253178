#pragma once

#include "models/service/capacity.hpp"

namespace brokersim {

/// Carries out the broker's due forwards as capacity allows. A forward is a receive and a settlement at its
/// source, then a send at its destination, and takes effect when that ends. Like a receiver, a source has one
/// under way at a time, and more only while the namespace has room: so an overload piles up at the sources.
class Forwarder {
 public:
  Forwarder(Broker& broker, Capacity& capacity, Calendar& calendar)
      : broker_(broker), capacity_(capacity), calendar_(calendar) {}

  void run();
  [[nodiscard]] bool has_work() const { return unfinished_ > 0; }

 private:
  struct Forward {
    Forwarder* forwarder = nullptr;
    EntityId source = EntityId::none;
    EntityId destination = EntityId::none;
    MessageRef message;

    void reach_destination();
    void finish();
  };

  struct Pump {
    Fifo<Forward*> waiting;
    std::int64_t under_way = 0;
  };

  void pump(EntityId source);

  Broker& broker_;
  Capacity& capacity_;
  Calendar& calendar_;
  Pool<Forward> forwards_;
  Slots<Pump> pumps_;  ///< by source
  std::int64_t unfinished_ = 0;
  Alarm next_credits_{calendar_, Action::of<&Forwarder::run>(*this)};
};

}  // namespace brokersim
