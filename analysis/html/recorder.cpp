#include "analysis/html/recorder.hpp"

#include <algorithm>

namespace brokersim::html {

Recorder::Recorder(const History& events, double capacity, bool follows_script)
    : history(events), is_script(follows_script), series(events, capacity) {}

void Recorder::record(const Event& event) {
  series.record(event);
  if (is_script) step(event);
  if (removes_copy(event.kind)) --depths_[index_of(event.entity)].now;
  switch (event.kind) {
    case EventKind::sent:
    case EventKind::send_failed:
      if (event.client != nullptr)
        sends[{event.client->index, event.entity}] += event.kind == EventKind::sent ? 1 : 0;
      break;
    case EventKind::scheduled:
    case EventKind::enqueued: {
      if (index_of(event.entity) >= depths_.size()) depths_.resize(history.entities.size());
      Depth& depth = depths_[index_of(event.entity)];
      depth.peak = std::max(depth.peak, ++depth.now);
      break;
    }
    case EventKind::delivered:
      if (event.client != nullptr) ++deliveries[{event.client->index, event.entity}];
      [[fallthrough]];
    case EventKind::handler_started:
    case EventKind::handler_ended:
      overtakings.record(event);
      break;
    case EventKind::forwarded:
      forwarded(event);
      break;
    case EventKind::intervention:
      mark(event);
      break;
    default:
      break;
  }
}

std::int64_t Recorder::peak_of(EntityId entity) const {
  return index_of(entity) < depths_.size() ? depths_[index_of(entity)].peak : 0;
}

void Recorder::forwarded(const Event& event) {
  auto& destinations = forwards[event.entity];
  auto found = destinations.find(event.detail);
  if (found == destinations.end()) found = destinations.emplace(event.detail, 0).first;
  ++found->second;
}

void Recorder::mark(const Event& event) {
  if (has_more_marks) return;
  const std::string text =
      std::string(event.detail) + (event.client != nullptr ? " " + event.client->group : "");
  const auto is_alike = [&](const Mark& other) { return other.time == event.time && other.text == text; };
  if (std::ranges::any_of(marks, is_alike)) return;
  has_more_marks = marks.size() == most_marks;
  if (!has_more_marks) marks.push_back({event.time, text});
}

void Recorder::step(const Event& event) {
  if (is_bookkeeping(event.kind) || event.kind == EventKind::created) return;
  if (event.kind == EventKind::handler_started || event.kind == EventKind::handler_ended) return;
  if (steps.empty() && event.kind >= EventKind::entity_created) return;  // the topology is being set up
  has_more_steps = steps.size() == most_steps;
  if (has_more_steps) return;
  steps.push_back({to_string(event.time.time_since_epoch()), std::string(name_of(event.kind)),
                   event.entity != EntityId::none ? history[event.entity].path : "",
                   event.message != nullptr ? event.message->id() : "",
                   std::string(event.error != Error::none ? name_of(event.error) : event.detail)});
}

}  // namespace brokersim::html
