#include "models/service/capacity.hpp"

#include <algorithm>
#include <cmath>

namespace brokersim {
namespace {

double cost(Duration each, std::int64_t count = 1) {
  return static_cast<double>(each.count()) * static_cast<double>(count);
}

}  // namespace

Capacity::Capacity(const Costs& costs, Broker& broker, Calendar& calendar)
    : costs_(costs),
      broker_(broker),
      calendar_(calendar),
      tier_(broker.options().tier),
      units_(static_cast<double>(broker.options().messaging_units)),
      units_per_entity_(costs.units_per_entity * static_cast<double>(broker.options().partitions)),
      credits_(costs.credits_per_second) {}

double Capacity::per_second() const {
  if (is_unlimited()) return 0;
  return takes_time() ? units_ * 1e9 : static_cast<double>(costs_.credits_per_second);
}

// THR-2, THR-3
Capacity::Price Capacity::price_of_send(EntityId entity, const Message& message) {
  const double size = cost_scale(message.size);
  if (!broker_[entity].root || broker_[entity].role != Role::topic)
    return {cost(costs_.queue_send) * size, 1};
  const Routing routing = broker_.preview(entity, message);
  const double filters = cost(costs_.sql_filter, routing.sql_evaluations) +
                         cost(costs_.correlation_filter, routing.correlation_matches);
  return {(cost(costs_.topic_publish) + cost(costs_.copy, routing.copies)) * size + filters,
          1 + routing.rules, takes_time() ? filters : static_cast<double>(routing.rules)};
}

Capacity::Price Capacity::price_of(const Work& work) {
  Price price;
  switch (work.operation) {
    case Operation::transaction:
      price.nanoseconds = cost(costs_.settle) * cost_scale(work.size);
      [[fallthrough]];
    case Operation::send:
      for (const Message& message : work.messages) {
        const Price one = price_of_send(work.entity, message);
        price = {price.nanoseconds + one.nanoseconds, price.credits + one.credits,
                 price.filters + one.filters};
      }
      return price;
    case Operation::ask:
      return {};
    case Operation::receive:
      return {cost(costs_.receive) * cost_scale(work.size), 1};
    case Operation::settle:
      return {cost(costs_.settle) * cost_scale(work.size), 0};
    case Operation::forward:  // THR-4: the one credit is the send's
      return {cost(costs_.receive + costs_.settle) * cost_scale(work.size), 0};
    case Operation::accept_session:
      return {cost(costs_.session), 0};
    case Operation::peek:
      return {cost(costs_.request, work.count), work.count};
    case Operation::request:
      return {cost(costs_.request), 0};
    case Operation::manage:
      return {cost(costs_.request), 10};
  }
  return price;
}

// THR-1, THR-5
void Capacity::refill() {
  const std::int64_t second = calendar_.now().time_since_epoch() / 1s;
  if (second == refilled_second_) return;
  const std::int64_t full = costs_.credits_per_second;
  const std::int64_t debt = std::max<std::int64_t>(0, -credits_);
  credits_ = std::min(full, full * std::min(second - refilled_second_, debt / full + 2) - debt);
  refilled_second_ = second;
}

void Capacity::itemise(const Work& work, const Price& price) {
  const bool manages = work.operation == Operation::manage;
  if (!manages && price.filters == 0) return;
  const double whole = takes_time() ? price.nanoseconds : static_cast<double>(price.credits);
  broker_.history().record({.kind = EventKind::spent_on,
                            .entity = work.entity,
                            .amount = from_nanoseconds(manages ? whole : price.filters).count(),
                            .detail = manages ? "management" : "filters"});
}

void Capacity::spend(EntityId entity, std::int64_t credits) {
  if (credits == 0) return;
  refill();
  credits_ -= credits;
  broker_.history().record({.kind = EventKind::worked, .entity = entity, .amount = credits});
}

bool Capacity::has_less_than(Duration work, EntityId entity) {
  return std::max(pool_.free_at, store_of(entity).free_at) <= later(calendar_.now(), work);
}

bool Capacity::admits(EntityId entity) {
  if (takes_time()) return has_less_than(costs_.busy_after, entity);
  refill();
  return is_unlimited() || credits_ > 0;
}

Capacity::Server& Capacity::store_of(EntityId entity) { return stores_[index_of(broker_[entity].top->id)]; }

Time Capacity::Server::serve(Time now, double nanoseconds) {
  const double whole = std::floor(nanoseconds + remainder);
  remainder = nanoseconds + remainder - whole;
  return free_at = later(std::max(now, free_at), from_nanoseconds(whole));
}

Time Capacity::use_units(EntityId entity, double nanoseconds) {
  broker_.history().record(
      {.kind = EventKind::worked, .entity = entity, .amount = from_nanoseconds(nanoseconds).count()});
  return pool_.serve(calendar_.now(), nanoseconds / units_);
}

void Capacity::run(const Work& work, Action done) {
  const Price price = price_of(work);
  itemise(work, price);
  if (!takes_time()) spend(work.entity, price.credits);
  if (!takes_time() || work.operation == Operation::ask) return done();
  if (units_ <= units_per_entity_) return calendar_.in_turn(use_units(work.entity, price.nanoseconds), done);

  // The work joins the pool only when its entity's store is ready for it, so a busy store holds up no other.
  Server& store = store_of(work.entity);
  const Time start = std::max(calendar_.now(), store.free_at);
  store.serve(start, price.nanoseconds / units_per_entity_);
  Job& job = jobs_.take() = {this, work.entity, price.nanoseconds, done};
  calendar_.at(start, Action::of<&Job::start>(job));
}

void Capacity::Job::start() {
  const Time store_done = later(capacity->calendar_.now(),
                                from_nanoseconds(std::floor(nanoseconds / capacity->units_per_entity_)));
  capacity->calendar_.in_turn(std::max(store_done, capacity->use_units(entity, nanoseconds)), done);
  capacity->jobs_.give_back(*this);
}

Time Capacity::add(const Work& work, const Work& already_done) {
  const Price whole = price_of(work);
  const Price paid = price_of(already_done);
  if (!takes_time()) spend(work.entity, whole.credits - paid.credits);
  const double rest = whole.nanoseconds - paid.nanoseconds;
  if (!takes_time() || rest <= 0) return calendar_.now();
  const Time pool_done = use_units(work.entity, rest);
  if (units_ <= units_per_entity_) return pool_done;
  return std::max(pool_done, store_of(work.entity).serve(calendar_.now(), rest / units_per_entity_));
}

}  // namespace brokersim
