#include "models/clients/call.hpp"

#include <cmath>

#include "models/clients/connection.hpp"

namespace brokersim {
namespace {

constexpr Duration busy_period = 10s;  // CLI-18

bool moves_messages(Operation operation) {
  return operation == Operation::send || operation == Operation::transaction ||
         operation == Operation::settle;
}

// CLI-17
Duration retry_delay(const RetryOptions& retry, std::int64_t failures, Random& random) {
  const double doubling = retry.mode == RetryMode::exponential ? std::exp2(static_cast<double>(failures)) : 1;
  const double delay = static_cast<double>(retry.delay.count()) * (doubling + 0.08 * random.fraction());
  return std::min(retry.max_delay, from_nanoseconds(delay));
}

}  // namespace

void Call::begin(Connection& connection) {
  connection_ = &connection;
  life_ = connection.life_;
  failures_ = 0;
  moves_messages_ = moves_messages(request_.work.operation);
  connection.world_.calls_with_work += moves_messages_ ? 1 : 0;
  attempt();
}

void Call::attempt() {
  Calendar& calendar = connection_->world_.service.calendar;
  if (calendar.now() < connection_->busy_until_)
    return calendar.after(busy_period, Action::of<&Call::depart>(*this));
  depart();
}

void Call::depart() {
  Connection& connection = *connection_;
  if (life_ != connection.life_) return end(*steps_);
  Calendar& calendar = connection.world_.service.calendar;
  line_ = connection.line_;
  deadline_ = later(calendar.now(), connection.spec_.retry.try_timeout);
  if (calendar.now() < connection.down_until_) {
    error_ = Error::service_communication_problem;
    return calendar.after(0s, Action::of<&Call::conclude>(*this));
  }
  Bytes size;
  if (connection.wire_) {
    for (const Message& message : request_.work.messages) size += message.size;
  }
  connection.travel(Direction::to_broker, size, request_.order, {arrive_, this});
}

bool Call::needs_capacity() const { return !connection_->world_.service.capacity.is_unlimited(); }

void Call::queue_up() {
  Capacity& capacity = connection_->world_.service.capacity;
  if (capacity.admits(request_.work.entity))
    return capacity.run(request_.work, Action::of<&Call::take_turn>(*this));
  error_ = Error::service_busy;  // THR-6
  answer();
}

bool Call::needs_answer() const {
  return error_ != Error::none || request_.needs_answer ||
         (request_.work.operation != Operation::ask && !connection_->surely_hears_by(deadline_));
}

void Call::answer() {
  Connection& connection = *connection_;
  Service& service = connection.world_.service;
  if (error_ == Error::service_busy) {
    service.history.record({.kind = EventKind::throttled,
                            .entity = request_.work.entity,
                            .client = connection.caller.client,
                            .detail = name_of(request_.work.operation)});
  } else if (error_ == Error::service_timeout) {  // the answer is lost (SEND-1)
    return service.calendar.at(std::max(deadline_, service.now()), Action::of<&Call::conclude>(*this));
  }
  const bool brings_message = request_.work.operation == Operation::receive && error_ == Error::none;
  connection.travel(Direction::from_broker, brings_message ? request_.work.size : Bytes{}, request_.order,
                    Action::of<&Call::hear>(*this));
}

void Call::hear() {
  if (line_ != connection_->line_) {
    error_ = Error::service_communication_problem;
  } else if (connection_->world_.service.now() > deadline_) {
    error_ = Error::service_timeout;
  }
  conclude();
}

void Call::conclude() {
  Connection& connection = *connection_;
  if (life_ != connection.life_) return end(*steps_);
  if (is_transient(error_)) {  // ERR-1
    Calendar& calendar = connection.world_.service.calendar;
    if (error_ == Error::service_busy && calendar.now() >= connection.busy_until_) {
      connection.busy_until_ = later(calendar.now(), busy_period);
    }
    const RetryOptions& retry = connection.spec_.retry;
    const bool may_retry = request_.work.operation != Operation::transaction &&  // TX-11
                           retry.delay > 0s && retry.max_delay > 0s;
    if (may_retry && ++failures_ <= retry.max_retries) {
      return calendar.after(retry_delay(retry, failures_, connection.jitter_),
                            Action::of<&Call::attempt>(*this));
    }
  }
  finish(*steps_);
}

void Call::give_back() {
  World& world = connection_->world_;
  world.calls_with_work -= moves_messages_ ? 1 : 0;
  world.calls.give_back(*this);
}

}  // namespace brokersim
