#include "models/broker/sessions.hpp"

#include <algorithm>

namespace brokersim {

Session& Sessions::obtain(const std::string& id) {
  const auto [entry, is_new] = sessions_.try_emplace(id);
  if (is_new) entry->second.id = entry->first;
  return entry->second;
}

void Sessions::refresh(Session& session, bool is_reachable) {
  const bool is_free = session.lock == nullptr;
  const bool deserves_offer = is_free && is_reachable && !session.backlog.empty();
  if (session.is_offered) {
    if (deserves_offer && session.offered_age.second == session.backlog.front().sequence_number) return;
    withdraw(session);
  }
  if (deserves_offer) {
    offer(session);
  } else if (is_free && session.backlog.empty() && !session.state) {
    sessions_.erase(sessions_.find(absl::string_view(session.id.data(), session.id.size())));
  }
}

void Sessions::offer(Session& session) {
  const Copy& first = session.backlog.front();
  session.is_offered = true;
  session.offered_age = {first.message->stamp.enqueued_time, first.sequence_number};
  if (choice_ == NextSession::oldest) {
    by_age_.emplace_hint(by_age_.end(), session.offered_age, &session);
  } else {
    session.offered_place = unordered_.size();
    unordered_.push_back(&session);
  }
}

void Sessions::withdraw(Session& session) {
  session.is_offered = false;
  if (choice_ == NextSession::oldest) {
    by_age_.erase(session.offered_age);
  } else {
    unordered_.back()->offered_place = session.offered_place;
    unordered_[session.offered_place] = unordered_.back();
    unordered_.pop_back();
  }
}

Session& Sessions::next() {
  return choice_ == NextSession::oldest ? *by_age_.begin()->second
                                        : *unordered_[random_.below(unordered_.size())];
}

std::vector<Session*> Sessions::all() {
  std::vector<Session*> found;
  found.reserve(sessions_.size());
  for (auto& [id, session] : sessions_) found.push_back(&session);
  std::ranges::sort(found, {}, &Session::id);
  return found;
}

}  // namespace brokersim
