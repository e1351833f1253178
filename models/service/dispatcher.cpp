#include "models/service/dispatcher.hpp"

namespace brokersim {

WaitingLine& Dispatcher::entity_line(EntityId entity) {
  std::unique_ptr<WaitingLine>& line = lines_[index_of(entity)];
  if (!line) line = std::make_unique<WaitingLine>(WaitingLine{this, {entity}});
  return *line;
}

Watcher Dispatcher::watcher_of(Link& link) {
  if (link.watcher_ == Watcher::none) {
    link.watcher_ = static_cast<Watcher>(watchers_.size());
    watchers_.push_back(&link);
  }
  return link.watcher_;
}

std::int64_t& Dispatcher::receives_at(EntityId entity) {
  return receives_[index_of(broker_[entity].top->id)];
}

void Dispatcher::count(WaitingLine& line, Link& link, std::int64_t change) {
  line.wanted += static_cast<std::size_t>(change);
  link.granted_ += change;
  broker_.count_waiting(link.entity_, change);
  if (capacity_.is_unlimited()) return;
  // A link that prefetches or gathers batches is one receive, however many messages it wants.
  const auto receives = [&](std::int64_t granted) {
    return link.prefetches_ ? std::min<std::int64_t>(granted, 1) : granted;
  };
  receives_at(link.entity_) += receives(link.granted_) - receives(link.granted_ - change);
}

Refusal Dispatcher::grant(Link& link, std::int64_t count) {
  if (!capacity_.is_unlimited() && receives_at(link.entity_) >= 5'000) {
    return {Error::service_busy, "the entity has 5,000 concurrent receives (THR-8)"};
  }
  WaitingLine& line = line_of(link);
  if (line.grants.empty() || line.grants.back().link != &link) line.grants.push({&link, 0});
  line.grants.back().count += count;
  this->count(line, link, count);
  dispatch(line);
  return {};
}

void Dispatcher::revoke(Link& link) {
  if (link.granted_ == 0) return;
  WaitingLine& line = line_of(link);
  for (std::size_t left = line.grants.size(); left > 0; --left) {
    if (const WaitingLine::Grant grant = line.grants.pop(); grant.link != &link) line.grants.push(grant);
  }
  count(line, link, -link.granted_);
}

void Dispatcher::use_grant(WaitingLine& line) {
  Link& link = *line.grants.front().link;
  if (--line.grants.front().count == 0) line.grants.pop();
  count(line, link, -1);
}

void Dispatcher::dispatch(WaitingLine& line) {
  while (line.wanted > line.promised && broker_.receivable(line.source) > line.promised) {
    if (capacity_.is_unlimited()) {
      serve(line);
      continue;
    }
    ++line.promised;
    const Link& link = *line.grants.front().link;
    const bool is_accept = link.takes_sessions_ && !holds_session(link);
    capacity_.run({is_accept ? Operation::accept_session : Operation::receive, link.entity_},
                  Action::of<&WaitingLine::keep_promise>(line));
  }
}

void WaitingLine::keep_promise() {
  --promised;
  if (wanted > 0 && dispatcher->broker_.receivable(source) > 0) dispatcher->serve(*this);
  if (dispatcher->capacity_.takes_time()) dispatcher->dispatch(*this);
}

void Dispatcher::serve(WaitingLine& line) {
  Link& link = *line.grants.front().link;
  Refusal refusal;
  if (link.takes_sessions_ && !holds_session(link)) {
    const auto accepted = broker_.accept_session(link.entity_, nullptr, link.caller_, watcher_of(link));
    if (accepted.refusal.error == Error::service_timeout) return;  // those on offer had expired
    refusal = accepted.refusal;
    if (!refusal) {
      use_grant(line);
      begin_session(link, accepted.value);
    }
  } else {
    refusal = broker_.receive(line.source, link.mode_, link.caller_, delivery_);
    if (delivery_.copy) {
      use_grant(line);
      const Bytes size = delivery_.message().size;
      const Work small{Operation::receive, link.entity_};
      const bool is_large = capacity_.takes_time() && size > 1_KB;
      link.on_delivery(
          delivery_, is_large ? capacity_.add({small.operation, small.entity, size}, small) : broker_.now());
    }
  }
  if (refusal) {
    revoke(link);
    link.on_refusal(refusal);
  }
}

void Dispatcher::begin_session(Link& link, const Source& session) {
  link.session_line_.dispatcher = this;
  link.session_line_.source = session;
  link.on_session(session);
}

Refusal Dispatcher::accept_by_name(Link& link, const std::string& session_id) {
  const auto accepted = broker_.accept_session(link.entity_, &session_id, link.caller_, watcher_of(link));
  if (!accepted.refusal) begin_session(link, accepted.value);
  return accepted.refusal;
}

void Dispatcher::leave_session(Link& link, bool close) {
  revoke(link);
  const Source session = link.session_line_.source;
  link.session_line_.source.session_lock = {};
  if (close) broker_.close_session(session);
}

void Dispatcher::run() {
  // Serving a receiver can add wakeups.
  for (std::size_t i = 0; i < broker_.wakeups.size(); ++i) {
    const Wakeup wakeup = broker_.wakeups[i];
    if (wakeup.watcher == Watcher::none) {
      dispatch(entity_line(wakeup.entity));
      continue;
    }
    Link& link = *watchers_[static_cast<std::size_t>(wakeup.watcher)];
    if (link.session_line_.source.session_lock.holds()) {
      dispatch(link.session_line_);
    } else if (holds_session(link)) {
      leave_session(link, false);
      link.on_session_lost();
    }
  }
  broker_.wakeups.clear();
}

}  // namespace brokersim
