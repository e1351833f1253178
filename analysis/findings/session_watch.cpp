#include "analysis/findings/session_watch.hpp"

#include <algorithm>

namespace brokersim {
namespace {

constexpr std::int64_t least_hot_backlog = 100;

/// A tie goes to the first name, so that the order of a hash table cannot matter.
void keep_worst(SessionWatch::Worst& worst, const std::string& session, Duration time) {
  if (time > worst.time || (time == worst.time && session < worst.session)) worst = {session, time};
}

}  // namespace

template <class Change>
void SessionWatch::change(std::string_view id, Time now, Change apply) {
  const auto entry = sessions_.try_emplace(absl::string_view(id.data(), id.size())).first;
  Session& session = entry->second;
  const auto count = [&](int sign) {
    messages_ += sign * session.messages;
    held_ += session.is_held ? sign : 0;
    empty_ += session.is_held && session.messages == 0 ? sign : 0;
    return !session.is_held && session.messages > 0;
  };
  const bool waited = count(-1);
  apply(session);
  const bool waits = count(1);
  if (waits && !waited) session.waits_since = now;
  if (waited && session.is_held) end_wait(entry->first, session, now);

  if (longest_ == nullptr || session.messages > longest_->second.messages) longest_ = &*entry;
  if (waits || session.is_held) return;
  if (longest_ == &*entry) longest_ = nullptr;
  sessions_.erase(entry);
}

void SessionWatch::record(const Event& event) {
  const EventKind kind = event.kind;
  if (kind >= EventKind::session_accepted && kind <= EventKind::session_lost) {
    const bool is_accept = kind == EventKind::session_accepted;
    accepts += is_accept ? 1 : 0;
    return change(event.detail, event.time, [&](Session& session) { session.is_held = is_accept; });
  }
  if (event.copy->state != MessageState::active) return;
  if (kind == EventKind::completed || kind == EventKind::taken)
    youngest_completed_ = std::max(youngest_completed_, event.message->stamp.enqueued_time);
  change(event.message->session_id, event.time, [&](Session& session) {
    session.messages = std::max<std::int64_t>(0, session.messages + (kind == EventKind::enqueued ? 1 : -1));
  });
}

void SessionWatch::end_wait(const std::string& id, const Session& session, Time now) {
  keep_worst(longest_wait, id, now - session.waits_since);
  keep_worst(most_overtaken, id, youngest_completed_ - session.waits_since);
}

void SessionWatch::sample(double span, std::int64_t running_calls, std::int64_t slots) {
  if (const std::int64_t waiting = std::ssize(sessions_) - held_; waiting > 0 && held_ > 0) {
    wait_seconds += span * static_cast<double>(waiting);
    held_slot_seconds += span * static_cast<double>(held_);
    // Under receive-and-delete a session is empty while its last handler runs.
    idle_slot_seconds +=
        span * static_cast<double>(std::clamp<std::int64_t>(held_ - running_calls, 0, empty_));
  }
  if (longest_ == nullptr || !longest_->second.is_held) return;
  const std::int64_t backlog = longest_->second.messages;
  if (backlog < least_hot_backlog || 3 * backlog < messages_ || held_ - empty_ >= slots) return;
  heat.seconds += span;
  if (backlog > heat.backlog) heat = {longest_->first, backlog, held_ - empty_, heat.seconds};
}

void SessionWatch::finish(Time now) {
  for (const auto& [id, session] : sessions_) {
    if (!session.is_held) end_wait(id, session, now);
  }
}

}  // namespace brokersim
