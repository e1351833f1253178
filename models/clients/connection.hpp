#pragma once

#include "models/clients/specs.hpp"
#include "models/clients/world.hpp"

namespace brokersim {

/// One client's way to the broker: its latency, its retry policy and its faults.
class Connection {
 public:
  Connection(World& world, const ClientSpec& spec, const std::string& name, const std::string& streams);

  const Caller caller;
  Host* const host;

  /// See `Call::start`.
  template <class Perform, class Finish>
  [[gnu::always_inline]] void call(const Request& request, Perform&& perform, Finish&& finish) {
    world_.calls.take().start(*this, request, std::forward<Perform>(perform), std::forward<Finish>(finish));
  }

  /// Sends `size` on its way, after `wait`.
  void travel(Direction direction, Bytes size, TrafficOrder* order, Action arrive, Duration wait = {}) {
    const auto way = static_cast<std::size_t>(direction);
    const Duration delay =
        sum((latency_ == nullptr ? constant_latency_ : draw_latency(way)) + added_latency_, wait);
    if (wire_)
      return carry(direction, size, {this, sum(delay, wire_->latency(direction)), order, direction, arrive});
    schedule(way, delay, order, arrive);
  }

  /// Answers on their way are lost, and for a while no request gets through.
  void drop(Duration lasting);
  /// The process dies: no call under way is finished or retried.
  void kill();
  void add_latency(Duration change) { added_latency_ += change; }
  [[nodiscard]] Time down_until() const { return down_until_; }

 private:
  friend class Call;

  /// `forever` where it would overflow.
  static Duration sum(Duration one, Duration other) { return later(Time(one), other).time_since_epoch(); }

  /// What is on the wire. Its latency follows its transfer.
  struct Cargo {
    Connection* connection = nullptr;
    Duration delay{};
    TrafficOrder* order = nullptr;
    Direction direction = Direction::to_broker;
    Action arrive;

    void unload();
  };

  void schedule(std::size_t way, Duration delay, TrafficOrder* order, Action arrive) {
    Calendar& calendar = world_.service.calendar;
    Time time = later(calendar.now(), delay);
    if (order != nullptr) time = (*order)[way] = std::max(time, (*order)[way]);
    calendar.at(time, arrive);
  }

  Duration draw_latency(std::size_t way);
  void carry(Direction direction, Bytes size, const Cargo& cargo);
  /// Whether an answer that leaves now cannot go wrong, so that one nobody waits for need not travel.
  [[nodiscard]] bool surely_hears_by(Time deadline) const {
    return latency_ == nullptr && !wire_ && !world_.has_network_faults &&
           later(world_.service.now(), constant_latency_) <= deadline;
  }

  World& world_;
  const ClientSpec& spec_;
  const Distribution* latency_ = nullptr;  ///< null if it is constant
  Duration constant_latency_{};
  Duration added_latency_{};
  std::unique_ptr<Wire> wire_;
  Time busy_until_;
  Time down_until_;
  std::uint32_t life_ = 0;  ///< counts crashes
  std::uint32_t line_ = 0;  ///< counts dropped connections
  std::array<Random, 2> latencies_;
  Random jitter_;
  Pool<Cargo> cargoes_;
};

}  // namespace brokersim
