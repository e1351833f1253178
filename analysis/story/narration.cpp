#include "analysis/story/narration.hpp"

#include <fmt/core.h>

namespace brokersim {
namespace {

std::string_view rule_for(SystemReason reason) {
  switch (reason) {
    case SystemReason::max_delivery_count_exceeded:
      return "DC-6: its deliveries are used up";
    case SystemReason::ttl_expired:
      return "TTL-4: its time to live has passed";
    case SystemReason::header_size_exceeded:
      return "SEND-3: its properties are too large";
    case SystemReason::session_id_is_null:
      return "SESS-2, FWD-14: a session id is required";
    case SystemReason::max_transfer_hop_count_exceeded:
      return "FWD-9: it has had all its hops";
    case SystemReason::filter_exception:
    case SystemReason::rule_action_exception:
      return "RULE-8: a rule failed on it";
    case SystemReason::quota_exceeded:
      return "FWD-11: the destination is full";
    case SystemReason::messaging_entity_disabled:
      return "FWD-12: the destination takes no sends";
    case SystemReason::messaging_entity_not_found:
      return "FWD-13: the destination has been deleted";
    case SystemReason::message_size_exceeded:
      break;
  }
  return "FWD-10: it is too large for the destination";
}

class Narrator {
 public:
  Narrator(const History& history, const Event& event, const Circumstances& circumstances)
      : event_(event),
        message_(*event.message),
        entity_(history[event.entity]),
        at_(entity_.path),
        who_(name_of(event.client != nullptr ? event.client : circumstances.holder)),
        session_end_(circumstances.session_end) {}

  [[nodiscard]] std::string tell() const {
    switch (event_.kind) {
      case EventKind::created:
        return fmt::format("is created by {}", who_);
      case EventKind::sent:
        return sent();
      case EventKind::send_failed:
        return fmt::format("is given up by {}, whose send to {} failed with {}", who_, at_,
                           brokersim::name_of(event_.error));
      case EventKind::duplicate_dropped:
        return fmt::format("is discarded by {} (DUP-1: its MessageId was seen within the window)", at_);
      case EventKind::unrouted:
        return fmt::format("vanishes at {} (SEND-7: no subscription's rule matches)", at_);
      case EventKind::scheduled:
        return scheduled();
      case EventKind::enqueued:
        return enqueued();
      case EventKind::delivered:
        return delivered();
      case EventKind::abandoned:
        return fmt::format("is abandoned by {} (LOCK-6: it is back at once, with no back-off)", who_);
      case EventKind::deferred:
        return fmt::format("is deferred by {} (DEF-2: only a fetch by number can get it now)", who_);
      case EventKind::lock_expired:
        return fmt::format("is back in {}, as the lock of {} ran out ({})", at_, who_,
                           entity_.requires_session ? "SESS-13: a lost session counts a delivery"
                                                    : "DC-2: that counts a delivery");
      case EventKind::lock_released:
        return released();
      case EventKind::lock_renewed:
        return fmt::format("has its lock renewed by {} (LOCK-9: for another {})", who_,
                           to_string(entity_.lock_duration));
      case EventKind::completed:
        return fmt::format("is completed by {}, and leaves {}", who_, at_);
      case EventKind::taken:
        return fmt::format("leaves {} (LOCK-4: receive-and-delete keeps no lock and no copy)", at_);
      case EventKind::forwarded:
        return fmt::format("is forwarded from {} to {} (FWD-8: hop {})", at_, event_.detail,
                           message_.stamp.hops + 1);
      case EventKind::dead_lettered:
        return dead_lettered();
      case EventKind::expired:
        return fmt::format("is dropped from {} (TTL-4: its time to live of {} has passed)", at_,
                           to_string(message_.time_to_live));
      case EventKind::dropped:
        return fmt::format("is dropped from {} (RULE-8: the rule {} failed on it)", at_, event_.detail);
      case EventKind::destroyed:
        return fmt::format("is deleted along with {}", at_);
      case EventKind::cancelled:
        return fmt::format("is cancelled by {} (SCH-4: it was still scheduled)", who_);
      case EventKind::handler_started:
        return started();
      case EventKind::handler_ended:
        return ended();
      case EventKind::lock_lost:
        return fmt::format("cannot be settled by {} ({})", who_,
                           event_.error == Error::session_lock_lost ? "SESS-12: the session's lock has gone"
                                                                    : "LOCK-10: its lock has gone");
      case EventKind::remaining:
        return fmt::format("is still in {} at the end, {}", at_, brokersim::name_of(event_.copy->state));
      default:
        return {};
    }
  }

 private:
  static std::string_view name_of(const Client* client) {
    return client != nullptr ? std::string_view(client->name) : "its receiver";
  }

  [[nodiscard]] std::string sent() const {
    const Purpose purpose = message_.origin.purpose;
    return fmt::format("{} {} from {}",
                       purpose == Purpose::retry          ? "comes again as a retry to"
                       : purpose == Purpose::resubmission ? "is resubmitted to"
                                                          : "arrives at",
                       at_, who_);
  }

  [[nodiscard]] std::string scheduled() const {
    const Time due = message_.scheduled_enqueue_time;
    if (due == never || due <= event_.time) return fmt::format("is held up in {}", at_);
    return fmt::format("is scheduled in {} for {} later (SCH-1: nobody can receive it until then)", at_,
                       approximately(due - event_.time));
  }

  [[nodiscard]] std::string enqueued() const {
    if (event_.route == Route::schedule)
      return fmt::format("becomes active in {} (SCH-2: it joins the tail)", at_);
    if (event_.route == Route::slow_partition)
      return fmt::format("reaches {} through a slow partition (PART-6: others do not wait for it)", at_);
    if (event_.route == Route::slow_topic)
      return fmt::format("is copied to {} late (FWD-7: the topic does not support ordering)", at_);
    return entity_.role == Role::subscription ? fmt::format("is copied to {}", at_) : "";
  }

  [[nodiscard]] std::string delivered() const {
    const std::string session =
        entity_.requires_session ? ", which holds session " + message_.session_id : "";
    return fmt::format("is {} from {} by {}{}, delivery {}",
                       event_.copy->state == MessageState::deferred ? "fetched" : "received", at_, who_,
                       session, event_.copy->failed_deliveries + 1);
  }

  [[nodiscard]] std::string released() const {
    if (session_end_ == EventKind::session_closed)
      return fmt::format("is back in {}, as {} let its session go (SESS-14: that counts no delivery)", at_,
                         who_);
    return fmt::format("is back in {}, as the lock of {} was {}", at_, who_,
                       event_.client != nullptr ? "released (DC-5: that counts no delivery)"
                                                : "dropped (LOCK-13: that counts no delivery)");
  }

  [[nodiscard]] std::string dead_lettered() const {
    const auto reason = named<SystemReason>(event_.detail);
    if (event_.client == nullptr && reason)
      return fmt::format("is dead-lettered in {}: {} ({})", at_, event_.detail, rule_for(*reason));
    return fmt::format("is dead-lettered in {} by {}{}{}", at_, who_, event_.detail.empty() ? "" : ": ",
                       event_.detail);
  }

  [[nodiscard]] std::string started() const {
    if (event_.error != Error::none)
      return fmt::format("reaches a handler of {} with no lock (CLI-8: it ran out in the prefetch buffer)",
                         who_);
    const bool has_buffer = event_.client != nullptr && event_.client->prefetch_count > 0;
    return has_buffer ? fmt::format("leaves the prefetch buffer of {} for a handler", who_) : "";
  }

  [[nodiscard]] std::string ended() const {
    switch (event_.outcome) {
      case Outcome::complete:
      case Outcome::send:
        return fmt::format("is processed by {}", who_);
      case Outcome::ignore:
        return fmt::format("is left unsettled by {}, and stays locked", who_);
      case Outcome::interrupted:
        return fmt::format("is cut off in the handler of {}", who_);
      default:
        return {};
    }
  }

  const Event& event_;
  const Message& message_;
  const EntityFacts& entity_;
  std::string_view at_;
  std::string_view who_;
  EventKind session_end_;
};

}  // namespace

std::string narrate(const History& history, const Event& event, const Circumstances& circumstances) {
  return Narrator(history, event, circumstances).tell();
}

}  // namespace brokersim
