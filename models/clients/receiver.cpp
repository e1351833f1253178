#include "models/clients/receiver.hpp"

#include "models/clients/group.hpp"

namespace brokersim {

Receiver::Receiver(Processor& owner)
    : Link(owner.group.entity, owner.group.spec.receive_mode, owner.group.takes_sessions,
           owner.group.spec.prefetch_count > 0 || owner.group.spec.batch > 1, owner.connection.caller),
      processor(owner),
      group_(owner.group),
      service_(group_.world.service),
      spec_(group_.spec),
      calls_(group_.takes_sessions ? spec_.max_concurrent_calls_per_session : spec_.max_concurrent_calls),
      wait_over_(service_.calendar, Action::of<&Receiver::on_wait_over>(*this)),
      source_{group_.entity},
      pump_again_(service_.calendar, Action::of<&Receiver::pump>(*this)),
      renewal_(service_.calendar, Action::of<&Receiver::renew_session>(*this)) {
  if (group_.deferrals != nullptr) group_.deferrals->add_receiver(*this);
}

void Receiver::pump() {
  if (service_.now() < resting_until_) return pump_again_.set(resting_until_);
  if (state_ == State::closed && !group_.takes_sessions && processor.is_receiving()) {
    state_ = State::open;
    restart_waits();
  }
  if (state_ == State::open) {
    if (processor.is_receiving()) hand_out();
    const std::int64_t missing = wanted() - static_cast<std::int64_t>(buffer_.size() + incoming_.size());
    if (asked_ > 0 && missing < asked_ && spec_.prefetch_count == 0) withdraw();
    if (missing > asked_) ask(missing - asked_);
  }
  if (group_.takes_sessions) return manage_session();
  if (processor.has_stopped() && state_ == State::open && busy_ == 0) lose_link(LinkLoss::dropped, false);
}

/// How many more messages it may hand to its workers.
std::int64_t Receiver::allowance() const {
  return ignored_ >= spec_.max_unsettled ? 0 : spec_.release_session_after - handled_;
}

/// How many messages it wants to have in its buffer or on their way.
std::int64_t Receiver::wanted() const {
  const std::int64_t idle = processor.is_receiving() ? calls_ - busy_ : 0;
  if (spec_.prefetch_count == 0) return std::min(idle * spec_.batch, allowance());
  return allowance() > 0 ? std::max(spec_.prefetch_count, idle > 0 ? spec_.batch : 0) : 0;
}

// CLI-11
bool Receiver::has_full_batch() {
  if (static_cast<std::int64_t>(buffer_.size()) >= std::min(spec_.batch, allowance())) return true;
  if (batch_due_ == never) batch_due_ = later(service_.now(), spec_.batch_wait);
  if (batch_due_ <= service_.now() && incoming_.empty()) return true;
  if (batch_due_ > service_.now()) pump_again_.set(batch_due_);
  return false;
}

Worker& Receiver::take_worker() {
  ++busy_;
  if (!waits_.empty()) waits_.pop();
  if (free_workers_.empty()) return *workers_.emplace_back(std::make_unique<Worker>(*this));
  Worker& worker = *free_workers_.back();
  free_workers_.pop_back();
  return worker;
}

void Receiver::hand_out() {
  while (busy_ < calls_ && allowance() > 0) {
    if (const auto number =
            group_.deferrals != nullptr ? group_.deferrals->take(session_id_) : std::nullopt) {
      take_worker().fetch(*number);
      continue;
    }
    while (spec_.skip_expired_locks && !buffer_.empty() && !group_.takes_sessions &&
           buffer_.front().locked_until <= service_.now()) {
      buffer_.pop();
    }
    if (buffer_.empty() || !has_full_batch()) return;
    batch_due_ = never;
    Worker& worker = take_worker();
    for (std::int64_t room = std::min(spec_.batch, allowance()); room > 0 && !buffer_.empty(); --room) {
      worker.add(std::move(buffer_.front()));
      buffer_.drop();
      handled_ += group_.takes_sessions ? 1 : 0;
    }
    worker.start();
  }
}

void Receiver::on_idle(Worker& worker) {
  free_workers_.push_back(&worker);
  --busy_;
  if (!group_.takes_sessions) waits_.push(service_.now());
  if (group_.takes_sessions || !wait_over_.is_set())
    wait_over_.set(later(service_.now(), group_.receive_timeout));
  pump();
}

void Receiver::ask(std::int64_t count) {
  asked_ += count;
  const bool for_messages = state_ == State::open;
  processor.connection.call(
      {.work = {Operation::ask, group_.entity}, .order = &order, .needs_answer = false},
      [this, count, for_messages, round = round_] {
        const bool has_lost_session =
            group_.takes_sessions && for_messages && !Dispatcher::holds_session(*this);
        return round != round_ || has_lost_session ? Error::none
                                                   : service_.dispatcher.grant(*this, count).error;
      },
      [this, round = round_](Error error) {
        if (error == Error::none || round != round_) return;
        processor.report("receive", error);
        withdraw();
        if (state_ == State::accepting) state_ = State::closed;
        rest();
      });
}

/// After a failure it waits a second before it tries again.
void Receiver::rest() {
  resting_until_ = later(service_.now(), 1s);
  pump_again_.set(resting_until_);
}

/// Takes back all that it has asked for. This is the one thing that reaches the broker at once.
void Receiver::withdraw() {
  service_.dispatcher.revoke(*this);
  asked_ = 0;
  ++round_;
}

Receiver::Incoming& Receiver::send_down(Incoming::Kind kind, Bytes size, Duration wait) {
  processor.connection.travel(Direction::from_broker, size, &order, Action::of<&Receiver::arrive>(*this),
                              wait);
  Incoming& incoming = incoming_.push();
  incoming.kind = kind;
  return incoming;
}

void Receiver::on_delivery(Delivery& delivery, Time departure) {
  --asked_;
  const Bytes size = delivery.message().size;
  send_down(Incoming::Kind::message, size, departure - service_.now()).delivery = std::move(delivery);
}

void Receiver::on_refusal(Refusal refusal) {
  processor.report("receive", refusal.error);
  withdraw();
  state_ = State::refused;
}

void Receiver::arrive() {
  if (void_arrivals_ > 0) {
    --void_arrivals_;
    return;
  }
  if (Incoming& first = incoming_.front(); first.kind == Incoming::Kind::message && state_ == State::open) {
    buffer_.push() = std::move(first.delivery);
    incoming_.drop();
  } else {
    const Incoming news = incoming_.pop();
    if (news.kind == Incoming::Kind::session) begin_session(news.delivery);
    if (news.kind == Incoming::Kind::session_lost) drain();
  }
  pump();
}

void Receiver::restart_waits() {
  waits_.clear();
  for (std::int64_t call = busy_; call < calls_; ++call) waits_.push(service_.now());
  wait_over_.set(later(service_.now(), group_.receive_timeout));
}

/// A receive that has waited in vain is billed (BILL-5) and made again. That takes no time here.
void Receiver::on_wait_over() {
  const Time now = service_.now();
  const auto record_empty_receive = [&] {
    if (!processor.is_receiving()) return;
    service_.history.record({.kind = EventKind::empty_receive,
                             .entity = group_.entity,
                             .client = processor.connection.caller.client});
  };
  if (state_ == State::accepting) {  // CLI-15
    record_empty_receive();
    wait_over_.set(later(now, spec_.retry.try_timeout));
  } else if (state_ == State::open && !group_.takes_sessions) {
    while (!waits_.empty() && later(waits_.front(), group_.receive_timeout) <= now) {
      record_empty_receive();
      waits_.pop();
      waits_.push(now);
    }
    if (!waits_.empty()) wait_over_.set(later(waits_.front(), group_.receive_timeout));
  } else if (state_ == State::open && busy_ == 0) {  // CLI-13
    const bool is_coming = !incoming_.empty() || !buffer_.empty() || service_.broker.receivable(source_) > 0;
    if (is_coming && allowance() > 0)
      return wait_over_.set(later(now, std::max<Duration>(group_.receive_timeout, 1s)));
    record_empty_receive();
    drain();
    pump();
  }
}

void Receiver::add_waits(Waits& waits) const {
  waits.accepts += accepts_;
  if (!processor.is_receiving() || !wait_over_.is_set()) return;
  Waits::Line& line = state_ == State::accepting ? waits.for_sessions : waits.for_messages;
  const Duration timeout = state_ == State::accepting ? spec_.retry.try_timeout : group_.receive_timeout;
  const auto add = [&](Time since) {
    line.passed += std::max(0.0, seconds(service_.now() - since) / seconds(timeout));
    line.timeouts_a_second += 1 / seconds(timeout);
  };
  if (timeout == 0s || (state_ != State::open && state_ != State::accepting)) return;
  if (group_.takes_sessions && busy_ == 0) add(wait_over_.due() - timeout);
  for (std::size_t call = 0; call < waits_.size(); ++call) add(waits_[call]);
}

void Receiver::lose_link(LinkLoss loss, bool dies) {
  withdraw();
  service_.dispatcher.leave_session(*this, loss == LinkLoss::dropped);  // SESS-15, LOCK-11
  buffer_.clear();                                                      // CLI-9
  batch_due_ = never;
  for (const auto& worker : workers_) dies ? worker->kill() : worker->lose_link();
  if (dies) {
    busy_ = 0;
    free_workers_.clear();
    for (const auto& worker : workers_) free_workers_.push_back(worker.get());
  }
  end_session();
}

bool Receiver::has_work() const {
  if (busy_ > 0 || !incoming_.empty()) return true;
  if (state_ == State::refused || ignored_ >= spec_.max_unsettled || !processor.will_receive()) return false;
  return !buffer_.empty() || group_.has_messages();
}

}  // namespace brokersim
