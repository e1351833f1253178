#pragma once

#include <span>

#include "models/base/slots.hpp"
#include "models/broker/broker.hpp"
#include "models/service/calendar.hpp"
#include "models/service/costs.hpp"

namespace brokersim {

enum class Operation : std::uint8_t {
  send,
  transaction,
  ask,  ///< for messages or a session; the work is done when there is one to give
  receive,
  settle,
  forward,  ///< the source's part; the destination's is a `send`
  accept_session,
  peek,
  request,
  manage,
};
constexpr auto names(Operation /*unused*/) {
  return spelled("send", "transaction", "receive", "receive", "settle", "forward", "accept_session", "peek",
                 "request", "manage");
}

/// What decides the price of an operation.
struct Work {
  Operation operation = Operation::request;
  EntityId entity = EntityId::none;
  Bytes size;                         ///< of the message that it receives or settles
  std::span<const Message> messages;  ///< that it sends
  std::int64_t count = 1;             ///< of messages that it peeks
};

/// When the namespace gets to its work. Premium is a pool of messaging units that serves in arrival order;
/// Basic and Standard spend credits; the ideal tier has no limit.
class Capacity {
 public:
  Capacity(const Costs& costs, Broker& broker, Calendar& calendar);

  [[nodiscard]] bool is_unlimited() const { return tier_ == Tier::ideal; }
  [[nodiscard]] bool takes_time() const { return tier_ == Tier::premium; }
  /// The `worked` amount that it can do in a second, or 0 without a limit.
  [[nodiscard]] double per_second() const;

  /// Whether less than `work` is queued, for the namespace and for the entity.
  bool has_less_than(Duration work, EntityId entity);
  /// False means ServiceBusy (THR-1, THR-5, THR-7).
  bool admits(EntityId entity);
  /// Calls `done` when the work ends, which is at once unless it `takes_time`.
  void run(const Work& work, Action done);
  /// For work whose size is known only once it has taken effect. Returns when its answer can leave.
  Time add(const Work& work, const Work& already_done);

 private:
  struct Price {
    double nanoseconds = 0;
    std::int64_t credits = 0;
    double filters = 0;  ///< their part, in the tier's own unit
  };

  /// Work that waits for its entity's share of the units.
  struct Job {
    Capacity* capacity = nullptr;
    EntityId entity = EntityId::none;
    double nanoseconds = 0;
    Action done;

    void start();
  };

  /// A server that takes work in arrival order. It keeps fractions of a nanosecond, which would add up.
  struct Server {
    Time free_at;
    double remainder = 0;

    Time serve(Time now, double nanoseconds);
  };

  Price price_of(const Work& work);
  Price price_of_send(EntityId entity, const Message& message);
  void itemise(const Work& work, const Price& price);
  void spend(EntityId entity, std::int64_t credits);
  Server& store_of(EntityId entity);
  Time use_units(EntityId entity, double nanoseconds);
  void refill();

  Costs costs_;
  Broker& broker_;
  Calendar& calendar_;
  Tier tier_;
  double units_;
  double units_per_entity_;
  Server pool_;
  Slots<Server> stores_;  ///< by queue or topic; a topic shares one with its subscriptions
  Pool<Job> jobs_;
  std::int64_t credits_;
  std::int64_t refilled_second_ = 0;
};

}  // namespace brokersim
