#pragma once

#include <algorithm>

#include "models/history/error.hpp"
#include "models/service/calendar.hpp"

namespace brokersim {

/// When the SDK renews a message's or a session's lock (CLI-4, CLI-5, CLI-14).
class AutoRenewal {
 public:
  AutoRenewal(Calendar& calendar, Action renew) : calendar_(calendar), alarm_(calendar, renew) {}

  void begin(Time locked_until, Duration at_most) {
    cap_ = later(calendar_.now(), at_most);
    locked_until_ = locked_until;
    schedule();
  }

  void end() {
    ++round_;
    alarm_.stop();
  }

  /// Tells an answer to this lock's renewal from one to an earlier lock's.
  [[nodiscard]] std::uint32_t round() const { return round_; }

  void extend(std::uint32_t round, Time locked_until) {
    if (round == round_) locked_until_ = locked_until;
  }

  void on_answer(std::uint32_t round, Error error) {
    if (round == round_ && (error == Error::none || is_transient(error))) schedule();
  }

 private:
  void schedule() {
    const Duration remaining = locked_until_ - calendar_.now();
    const Time due = locked_until_ - std::min<Duration>(remaining / 2, 10s);
    if (remaining > 1ms && due < cap_) alarm_.set(due);
  }

  Calendar& calendar_;
  Time cap_;
  Time locked_until_;
  std::uint32_t round_ = 0;
  Alarm alarm_;
};

}  // namespace brokersim
