#pragma once

#include "models/service/capacity.hpp"

namespace brokersim {

/// Carries out the broker's due forwards as capacity allows. A forward is a receive and a settlement at its
/// source, then a send at its destination, and takes effect when that ends.
class Forwarder {
 public:
  Forwarder(Broker& broker, Capacity& capacity, Calendar& calendar)
      : broker_(broker), capacity_(capacity), calendar_(calendar) {}

  void run();
  [[nodiscard]] bool has_work() const { return under_way_ > 0; }

 private:
  struct Forward {
    Forwarder* forwarder = nullptr;
    EntityId source = EntityId::none;
    EntityId destination = EntityId::none;
    MessageRef message;

    void reach_destination();
    void finish();
  };

  Broker& broker_;
  Capacity& capacity_;
  Calendar& calendar_;
  Pool<Forward> forwards_;
  std::int64_t under_way_ = 0;
  Alarm next_credits_{calendar_, Action::of<&Forwarder::run>(*this)};
};

}  // namespace brokersim
