// A receiver as a session slot: it accepts a session, renews its lock, and closes it (CLI-12 to CLI-15).
#include "models/clients/group.hpp"

namespace brokersim {

void Receiver::manage_session() {
  const bool is_receiving = processor.is_receiving();
  const bool has_had_enough = handled_ >= spec_.release_session_after;
  if (state_ == State::open && busy_ == 0 && (!is_receiving || has_had_enough)) drain();
  if (state_ == State::accepting && !is_receiving && incoming_.empty()) {
    withdraw();
    state_ = State::closed;
  }

  if (state_ == State::draining && busy_ == 0 && !Dispatcher::holds_session(*this)) end_session();
  if (state_ == State::draining && busy_ == 0) {
    state_ = State::closing;
    processor.connection.call(
        {{Operation::request, group_.entity}, &order},
        [this, round = round_] {
          if (round == round_) service_.dispatcher.leave_session(*this, true);
          return Error::none;
        },
        [this, round = round_](Error /*unused*/) {
          if (round != round_) return;
          service_.dispatcher.leave_session(*this, false);  // if the close failed, the lock runs out
          end_session();
          pump();
        });
  }

  if (state_ == State::closed && busy_ == 0 && is_receiving && !accept_by_name()) {
    state_ = State::accepting;
    wait_over_.set(later(service_.now(), spec_.retry.try_timeout));
    ask(1);
  }
}

/// A session with only deferred messages is not offered (SESS-6), and a fetch needs its lock (DEF-12).
bool Receiver::accept_by_name() {
  const auto session_id = group_.deferrals != nullptr ? group_.deferrals->claim_session(*this) : std::nullopt;
  if (!session_id) return false;
  withdraw();
  state_ = State::accepting_by_name;
  session_id_ = *session_id;
  processor.connection.call(
      {{Operation::accept_session, group_.entity}, &order},
      [this, round = round_] {
        if (round != round_ || Dispatcher::holds_session(*this)) return Error::none;
        return service_.dispatcher.accept_by_name(*this, session_id_).error;
      },
      [this, round = round_](Error error) {
        if (error == Error::none || round != round_ || state_ != State::accepting_by_name) return;
        const std::string wanted_session = session_id_;
        lose_link(LinkLoss::dropped, false);
        group_.deferrals->postpone_session(wanted_session);
        pump();
      });
  return true;
}

void Receiver::notice_errands() {
  if (state_ == State::accepting && incoming_.empty() && processor.is_receiving()) accept_by_name();
  pump();
}

void Receiver::on_session(const Source& session) {
  asked_ = 0;
  const Lock& lock = *session.session_lock.lock;
  session_id_ = lock.session->id;
  if (group_.deferrals != nullptr) group_.deferrals->hold_session(session_id_, *this);
  send_down(Incoming::Kind::session, {}, {}).delivery = {.session_lock = session.session_lock,
                                                         .locked_until = lock.until};
}

void Receiver::begin_session(const Delivery& accepted) {
  state_ = State::open;
  ++accepts_;
  source_.session_lock = accepted.session_lock;
  renewal_.begin(accepted.locked_until,
                 spec_.batch > 1 ? 0ns : spec_.max_auto_lock_renewal_duration);  // CLI-21
  wait_over_.set(later(service_.now(), group_.receive_timeout));
}

void Receiver::renew_session() {
  const std::uint32_t round = renewal_.round();
  processor.connection.call(
      {{Operation::request, group_.entity}, &order},
      [this, round, session = source_] {
        const auto [refusal, locked_until] =
            service_.broker.renew_session(session, processor.connection.caller);
        if (!refusal) renewal_.extend(round, locked_until);
        return refusal.error;
      },
      [this, round](Error error) { renewal_.on_answer(round, error); });
}

void Receiver::on_session_lost() { send_down(Incoming::Kind::session_lost, {}, {}); }

void Receiver::on_session_error(const LockToken& session) {
  if (session.serial == source_.session_lock.serial) drain();
}

/// Takes no more messages of its session. Those in its buffer go back when the session ends.
void Receiver::drain() {
  if (state_ != State::open) return;
  withdraw();
  buffer_.clear();
  batch_due_ = never;
  state_ = State::draining;
}

void Receiver::end_session() {
  if (group_.deferrals != nullptr) group_.deferrals->leave_session(session_id_, *this);
  void_arrivals_ += incoming_.size();
  incoming_.clear();
  renewal_.end();
  wait_over_.stop();
  session_id_.clear();
  source_.session_lock = {};
  handled_ = 0;
  ignored_ = 0;
  state_ = State::closed;
}

}  // namespace brokersim
