#include "models/clients/deferrals.hpp"

#include <algorithm>

#include "models/clients/receiver.hpp"

namespace brokersim {

void Deferrals::add_wait(const WaitFor& wait) {
  if (wait.match) {
    conditions_.push_back(&wait);
  } else {
    follows_predecessors_ = true;
  }
}

std::size_t Deferrals::place_of(const WaitFor& wait) const {
  return static_cast<std::size_t>(std::ranges::find(conditions_, &wait) - conditions_.begin());
}

ConvoyProgress& Deferrals::progress_of(const Category& category) {
  if (category.slot >= progress_.size()) progress_.resize(category.slot + 1);
  ConvoyProgress& progress = progress_[category.slot];
  if (progress.serial != category.serial) {
    progress = {.serial = category.serial};
    progress.matches.resize(conditions_.size());
  }
  return progress;
}

void Deferrals::record(const Event& event) {
  if (event.kind == EventKind::entity_updated) stir();  // it may take receives again
  if (event.message == nullptr) return;
  if (follows_predecessors_) {
    follow(event, *event.message);
    if (const auto& operations = event.message->origin.operations) {
      for (const Message& operation : *operations) follow(event, operation);
    }
  }
  if (event.entity != entity_ || event.copy == nullptr) return;
  if (is_success(event)) return notice_matches(event);
  if (removes_copy(event.kind)) being_deferred_.erase(event.copy->sequence_number);
  if (event.copy->state != MessageState::deferred) return;
  if (event.kind == EventKind::deferred || removes_copy(event.kind)) {
    forget(event.copy->sequence_number);
  } else if (event.kind == EventKind::abandoned || event.kind == EventKind::lock_expired ||
             event.kind == EventKind::lock_released) {
    make_ready(event.copy->sequence_number);  // DEF-7, DEF-8
  }
}

void Deferrals::follow(const Event& event, const Message& message) {
  if (!message.origin.category) return;
  ConvoyProgress& progress = progress_of(*message.origin.category);
  progress.follow(event, message.origin.index, event.entity == entity_ && &message == event.message);
  if (progress.after_predecessor.empty()) return;
  // The broker may be half way through moving the message, so the decision comes afterwards.
  stirred_.push_back(message.origin.category->slot);
  stir();
}

void Deferrals::notice_matches(const Event& event) {
  const Message& message = *event.message;
  if (!message.origin.category) return;
  const sql::Scope scope{message, ids_, event.copy->sequence_number, event.amount, 0, event.time};
  for (std::size_t i = 0; i < conditions_.size(); ++i) {
    ConvoyProgress::Match& match = progress_of(*message.origin.category).matches[i];
    if (match.has_happened || !conditions_[i]->match->holds(scope)) continue;
    match.has_happened = true;
    for (const SequenceNumber number : std::exchange(match.waiting, {})) end_wait(number);
  }
}

bool Deferrals::must_wait(const WaitFor& wait, const Delivery& delivery) {
  const Origin& origin = delivery.message().origin;
  if (!origin.category) return false;
  const auto kept = kept_.find(delivery.copy->sequence_number);
  if (kept != kept_.end() && kept->second.gave_up) return false;
  const ConvoyProgress& progress = progress_of(*origin.category);
  return wait.match ? !progress.matches[place_of(wait)].has_happened
                    : progress.expects_any_before(origin.index);
}

void Deferrals::keep(const Delivery& delivery, const WaitFor& wait, Duration timeout) {
  const SequenceNumber number = delivery.copy->sequence_number;
  const Time deadline = later(world_.service.now(), timeout);
  kept_[number] = {.copy = delivery.copy, .timeout = deadline, .is_waiting = true};
  if (!must_wait(wait, delivery)) return end_wait(number);
  const Origin& origin = delivery.message().origin;
  ConvoyProgress& progress = progress_of(*origin.category);
  if (wait.match) {
    progress.matches[place_of(wait)].waiting.insert(number);
  } else {
    progress.after_predecessor.emplace(origin.index, number);
  }
  if (deadline == never) return;
  timeouts_.emplace(deadline, number);
  timeout_.set(timeouts_.begin()->first);
}

void Deferrals::recall(SequenceNumber number) {
  const CopiesByNumber& deferred = world_.service.broker[entity_].deferred;
  const auto found = deferred.find(number);
  if (found != deferred.end() && kept_.try_emplace(number, Kept{found->second}).second) make_ready(number);
}

void Deferrals::remind(SequenceNumber number) {
  if (const auto early = being_deferred_.find(number); early != being_deferred_.end()) early->second = true;
  recall(number);
}

void Deferrals::end_deferral(SequenceNumber number) {
  const auto reminded = being_deferred_.extract(number);
  if (reminded && reminded.mapped()) recall(number);
}

bool Deferrals::has_forgotten_any() const {
  const CopiesByNumber& deferred = world_.service.broker[entity_].deferred;
  return deferred.size() > kept_.size();
}

std::string Deferrals::session_of(const Kept& kept) const {
  return world_.service.history[entity_].requires_session ? kept.copy->message->session_id : "";
}

void Deferrals::end_wait(SequenceNumber number) {
  const auto kept = kept_.find(number);
  if (kept == kept_.end() || !std::exchange(kept->second.is_waiting, false)) return;
  timeouts_.erase({kept->second.timeout, number});
  make_ready(number);
}

void Deferrals::make_ready(SequenceNumber number) {
  const auto kept = kept_.find(number);
  if (kept == kept_.end() || kept->second.is_waiting) return;
  ready_[session_of(kept->second)].insert(number);
  stir();
}

void Deferrals::forget(SequenceNumber number) {
  const auto kept = kept_.find(number);
  if (kept == kept_.end()) return;
  timeouts_.erase({kept->second.timeout, number});
  if (const auto ready = ready_.find(session_of(kept->second)); ready != ready_.end()) {
    ready->second.erase(number);
    if (ready->second.empty()) ready_.erase(ready);
  }
  kept_.erase(kept);
}

void Deferrals::on_stirred() {
  for (const std::uint32_t slot : std::exchange(stirred_, {})) {
    auto& waiting = progress_[slot].after_predecessor;
    for (; !waiting.empty() && !progress_[slot].expects_any_before(waiting.begin()->first);
         waiting.erase(waiting.begin())) {
      end_wait(waiting.begin()->second);
    }
  }
  for (auto receiver = receivers_.begin(); receiver != receivers_.end() && !ready_.empty(); ++receiver) {
    (*receiver)->notice_errands();
  }
}

void Deferrals::on_timeout() {
  while (!timeouts_.empty() && timeouts_.begin()->first <= world_.service.now()) {
    const SequenceNumber number = timeouts_.begin()->second;
    Kept& kept = kept_.at(number);
    kept.gave_up = true;
    const Origin& origin = kept.copy->message->origin;
    ConvoyProgress& progress = progress_of(*origin.category);
    progress.give_up_before(origin.index);
    for (ConvoyProgress::Match& match : progress.matches) match.waiting.erase(number);
    stirred_.push_back(origin.category->slot);
    end_wait(number);
  }
  if (!timeouts_.empty()) timeout_.set(timeouts_.begin()->first);
}

std::optional<SequenceNumber> Deferrals::take(const std::string& session_id) {
  const auto ready = ready_.find(session_id);
  if (ready == ready_.end() || !world_.service.broker[entity_].takes_receives()) return std::nullopt;
  const SequenceNumber number = *ready->second.begin();
  ready->second.erase(ready->second.begin());
  if (ready->second.empty()) ready_.erase(ready);
  return number;
}

void Deferrals::give_back(SequenceNumber number) { make_ready(number); }

std::optional<std::string> Deferrals::claim_session(Receiver& receiver) {
  for (const auto& [session_id, numbers] : ready_) {
    if (holders_.try_emplace(session_id, &receiver).second) return session_id;
  }
  return std::nullopt;
}

void Deferrals::hold_session(const std::string& session_id, Receiver& receiver) {
  holders_[session_id] = &receiver;
}

void Deferrals::leave_session(const std::string& session_id, const Receiver& receiver) {
  const auto holder = holders_.find(session_id);
  if (holder == holders_.end() || holder->second != &receiver) return;
  holders_.erase(holder);
  if (ready_.contains(session_id)) stir();
}

void Deferrals::postpone_session(const std::string& session_id) {
  if (!holders_.try_emplace(session_id, nullptr).second) return;
  postponed_.push_back(session_id);
  if (!postponement_.is_set()) postponement_.set(later(world_.service.now(), 1s));
}

void Deferrals::on_postponed() {
  for (const std::string& session_id : std::exchange(postponed_, {})) {
    const auto holder = holders_.find(session_id);
    if (holder != holders_.end() && holder->second == nullptr) holders_.erase(holder);
  }
  stir();
}

}  // namespace brokersim
