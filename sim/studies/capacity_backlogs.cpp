#include "sim/studies/capacity_backlogs.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/studies/capacity_workload.hpp"

namespace brokersim {
namespace {

/// A backlog that keeps less than this share of its arrivals is steady.
constexpr double tolerance = 0.004;

/// How far chance may lift the highest of several backlogs. `all` is their traffic, in rising order.
double luck(double traffic, const std::vector<double>& all) {
  const auto rivals = all.end() - std::ranges::lower_bound(all, 0.75 * traffic);
  return 2 * std::sqrt(traffic * std::log(static_cast<double>(rivals)));
}

}  // namespace

void Backlogs::Line::change(std::size_t now, std::int64_t by) {
  while (third < now) trough[++third] = level;
  level += by;
  trough[third] = std::min(trough[third], level);
  (by > 0 ? arrived : left)[third] += std::abs(by);
}

Backlogs::Backlogs(const Scenario& scenario, const History& history)
    : scenario_(scenario), history_(history) {}

std::size_t Backlogs::third_of(Time time) const {
  const Duration third = *scenario_.duration / 3;
  return time < Time(third) ? 0 : time < Time(2 * third) ? 1 : time < Time(3 * third) ? 2 : 3;
}

Backlogs::EntityLines& Backlogs::lines_of(EntityId entity) {
  if (index_of(entity) >= entities_.size()) entities_.resize(history_.entities.size());
  return entities_[index_of(entity)];
}

void Backlogs::change(const Event& event, std::int64_t by) {
  if (event.copy->state != MessageState::active) return;
  EntityLines& lines = lines_of(event.entity);
  const std::size_t third = third_of(event.time);
  lines.whole.change(third, by);
  if (!event.message->session_id.empty() && history_[event.entity].requires_session)
    lines.sessions[event.message->session_id].change(third, by);
}

/// By number, as a retry can send a message twice.
void Backlogs::sent(const Event& event) {
  const Origin& origin = event.message->origin;
  if (event.client == nullptr || event.client != origin.producer || origin.purpose == Purpose::reminder)
    return;
  auto& [line, last_sent] = producers_[event.client->index];
  const std::uint64_t number = origin.operations ? origin.operations->back().origin.number : origin.number;
  if (number <= last_sent) return;
  line.change(third_of(event.time), -static_cast<std::int64_t>(number - std::exchange(last_sent, number)));
}

void Backlogs::record(const Event& event) {
  switch (event.kind) {
    case EventKind::created:
      if (event.client->index >= producers_.size()) producers_.resize(history_.clients.size());
      return producers_[event.client->index].line.change(third_of(event.time), 1);
    case EventKind::sent:
      return sent(event);
    case EventKind::enqueued:
      return change(event, 1);
    case EventKind::dead_lettered:  // a message that expires was not kept up with, so it stays in the count
      if (event.detail == name_of(SystemReason::ttl_expired)) return;
      [[fallthrough]];
    case EventKind::completed:
    case EventKind::deferred:
    case EventKind::forwarded:
    case EventKind::destroyed:
      return change(event, -1);
    case EventKind::forgotten:  // receive-and-delete only moves a backlog into the client's buffer
      if (event.copy->fate == EventKind::taken) change(event, -1);
      return;
    case EventKind::session_accepted:
    case EventKind::session_closed:
    case EventKind::session_lost: {
      const Duration end = *scenario_.duration;
      const Duration rest = end - std::clamp(event.time.time_since_epoch(), end / 3, end);
      const std::size_t third = third_of(event.time);
      if (event.kind == EventKind::session_accepted && (third == 1 || third == 2))
        ++lines_of(event.entity).accepts;
      lines_of(event.entity).sessions[std::string(event.detail)].held +=
          event.kind == EventKind::session_accepted ? rest : -rest;
      return;
    }
    default:
      return;
  }
}

void Backlogs::consider(double rise, double traffic, double chance, double arrivals,
                        const Bottleneck& bottleneck) {
  if (rise <= tolerance * traffic + chance + 1) return;
  const double share = std::min(1.0, rise / traffic);
  if (!worst_ || share > worst_->share) worst_ = {bottleneck, share, arrivals};
}

/// A session is the limit if it has had a receiver nearly all along, and no other session is waiting for one.
Bottleneck Backlogs::blame(EntityId entity, const std::string& consumers) const {
  const std::string& path = history_[entity].path;
  if (consumers.empty()) return {Limit::forwarding, "forwarding from " + path};
  const auto& sessions = entities_[index_of(entity)].sessions;
  const auto is_starved = [](const auto& one) { return one.second.trough[2] > 0 && one.second.left[2] == 0; };
  const auto hottest =
      std::ranges::max_element(sessions, {}, [](const auto& one) { return one.second.rise(); });
  if (hottest != sessions.end() && hottest->second.held > *scenario_.duration * 3 / 5 &&
      std::ranges::none_of(sessions, is_starved))
    return {Limit::session,
            fmt::format("the hot session {} of {}, which has one receiver", hottest->first, path)};
  return {Limit::consumers, fmt::format("the consumer {}, on {}", consumers, path)};
}

/// Together, which averages chance out, and then each entity and session alone, with an allowance for it.
void Backlogs::judge_entities(const std::vector<EntityId>& entities, const std::string& consumers) {
  const auto whole = [&](EntityId id) -> const Line& { return entities_[index_of(id)].whole; };
  double rise = 0;
  double traffic = 0;
  std::vector<double> each;
  for (const EntityId id : entities) {
    rise += whole(id).rise();
    traffic += each.emplace_back(whole(id).traffic());
  }
  std::ranges::sort(each);
  const EntityId fastest = std::ranges::max(entities, {}, [&](EntityId id) { return whole(id).rise(); });
  consider(rise, traffic, 0, whole(fastest).traffic(), blame(fastest, consumers));

  for (const EntityId id : entities) {
    const Bottleneck bottleneck = blame(id, consumers);
    const auto judge = [&](const Line& line, const std::vector<double>& peers) {
      consider(line.rise(), line.traffic(), luck(line.traffic(), peers), line.traffic(), bottleneck);
    };
    judge(whole(id), each);
    std::vector<double> sessions;
    for (const auto& [name, line] : entities_[index_of(id)].sessions) sessions.push_back(line.traffic());
    std::ranges::sort(sessions);
    for (const auto& [name, line] : entities_[index_of(id)].sessions) {
      if (line.arrived[1] > 0 && line.arrived[2] > 0) judge(line, sessions);
    }
  }
}

double Backlogs::rotation_seconds() const {
  const Duration judged = *scenario_.duration * 2 / 3;
  const auto waits = [&](const auto& session) {
    const Line& line = session.second;
    return line.arrived[1] > 0 && line.arrived[2] > 0 && line.trough[3] + line.left[3] > 1 &&
           line.held < judged / 2;
  };
  double longest = 0;
  for (const EntityLines& lines : entities_) {
    if (lines.accepts == 0) continue;
    const auto waiting = static_cast<double>(std::ranges::count_if(lines.sessions, waits));
    longest = std::max(longest, waiting * seconds(judged) / static_cast<double>(lines.accepts));
  }
  return longest;
}

std::optional<Growth> Backlogs::worst() {
  std::map<std::string, std::string> consumers_of;
  for (const ConsumerSpec& consumer : scenario_.consumers) {
    for (const std::string& path : consumer.sources) {
      std::string& names = consumers_of[folded(path)];
      names += (names.empty() ? "" : " and ") + consumer.name;
    }
  }
  std::map<std::string, std::vector<EntityId>> by_consumers;  // under "", those that forward
  for (std::uint32_t id = 0; id < entities_.size(); ++id) {
    entities_[id].whole.change(3, 0);
    for (auto& [name, line] : entities_[id].sessions) line.change(3, 0);
    const EntityFacts& facts = history_.entities[id];
    if (facts.forward_to != EntityId::none || facts.role == Role::transfer_queue) {
      by_consumers[""].push_back(EntityId{id});
    } else if (const auto found = consumers_of.find(folded(facts.path)); found != consumers_of.end()) {
      by_consumers[found->second].push_back(EntityId{id});
    }
  }
  for (const auto& [consumers, entities] : by_consumers) judge_entities(entities, consumers);

  for (std::size_t client = 0; client < producers_.size(); ++client) {
    Line& line = producers_[client].line;
    line.change(3, 0);
    if (line.traffic() == 0) continue;
    const ProducerSpec& producer =
        *std::ranges::find(scenario_.producers, history_.clients[client].name, &ProducerSpec::name);
    const std::string text = producer.max_in_flight == unlimited
                                 ? "the sends of the producer " + producer.name
                                 : fmt::format("the producer {}, with its max_in_flight of {}", producer.name,
                                               producer.max_in_flight);
    consider(line.rise(), line.traffic(), static_cast<double>(messages_a_send(producer)), line.traffic(),
             {Limit::producer, text});
  }
  return worst_;
}

}  // namespace brokersim
