#include "sim/timeline/timeline.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace brokersim {
namespace {

bool is_named(const std::string& wanted, const std::string& other_kind, const std::string& name) {
  return wanted.empty() ? other_kind.empty() : wanted == name;
}

}  // namespace

Timeline::Timeline(std::span<const Intervention> interventions, World& world, std::optional<Clients>& clients)
    : world_(world), clients_(clients) {
  // Streams are named for what an entry does, so that adding an entry moves no other.
  std::map<std::string, int> seen;
  for (const Intervention& spec : interventions) {
    const std::string name =
        fmt::format("timeline {} {} {} {}", name_of(spec.verb), spec.entity, spec.consumer, spec.producer);
    entries_.emplace_back(*this, spec, fmt::format("{} {}", name, ++seen[name]));
    world.has_network_faults |= spec.verb == Verb::disconnect || spec.verb == Verb::add_latency;
  }
}

bool Timeline::has_work() {
  const auto count = static_cast<std::uint32_t>(world_.service.history.entities.size());
  for (std::uint32_t left = awaited_ > 0 ? count : 0; left > 0;
       --left, last_stocked_ = (last_stocked_ + 1) % count) {
    const Entity& entity = world_.service.broker[EntityId{last_stocked_}];
    if (entity.available > 0 || !entity.deferred.empty() || !entity.unforwardable.empty()) return true;
  }
  return false;
}

Timeline::Entry::Entry(Timeline& timeline, const Intervention& spec, const std::string& name)
    : timeline_(timeline),
      service_(timeline.world_.service),
      spec_(spec),
      times_(timeline.world_.seed(), name, "times"),
      victims_(timeline.world_.seed(), name, "instance"),
      spell_(service_.calendar, Action::of<&Entry::end_spell>(*this)) {
  timeline.awaited_ += spec.every ? 0 : 1;
  schedule(Time(spec.at ? *spec.at : spec.every->duration(times_)));
}

void Timeline::Entry::schedule(Time time) {
  if (time < Time(spec_.until)) service_.calendar.remind(time, Action::of<&Entry::happen>(*this));
}

void Timeline::Entry::happen() {
  if (spec_.every) {
    schedule(later(service_.now(), std::max(spec_.every->duration(times_), 1ns)));
  } else {
    --timeline_.awaited_;
  }
  if (spec_.verb == Verb::manage) return manage();
  const std::string& target = spec_.entity + spec_.consumer + spec_.producer;
  const std::string detail = std::string(name_of(spec_.verb)) + (target.empty() ? "" : " " + target);
  const bool processors_record_it = spec_.verb >= Verb::crash && spec_.verb <= Verb::resume;
  if (!processors_record_it) service_.history.record({.kind = EventKind::intervention, .detail = detail});

  if (acts_on_broker(spec_.verb)) return act_on_broker();
  if (spec_.verb == Verb::add_latency) return begin_spell();
  for (const auto& group : timeline_.clients_->groups) {
    if (is_named(spec_.consumer, spec_.producer, group->spec.name)) act_on(*group);
  }
  for (const auto& producer : timeline_.clients_->producers) {
    const bool is_meant = is_named(spec_.producer, spec_.consumer, producer->connection.caller.client->name);
    if (spec_.verb == Verb::disconnect && is_meant) producer->connection.drop(spec_.lasting);
  }
}

void Timeline::Entry::act_on_broker() {
  const std::vector<Objection> objections = apply(spec_, service_.broker, {});
  const EntityId entity = spec_.entity.empty() ? EntityId::none : service_.broker.resolve(spec_.entity);
  if (!objections.empty()) {
    const Objection& first = objections.front();
    if (!spec_.every) {
      throw BadInput(spec_.where,
                     fmt::format("{} of {} is refused at {}: {}", name_of(spec_.verb), spec_.entity,
                                 to_string(*spec_.at), first.cause),
                     first.remedy.empty() ? "check what happens to the entity before then" : first.remedy);
    }
    service_.history.record(
        {.kind = EventKind::refused, .error = first.error, .entity = entity, .detail = name_of(spec_.verb)});
    return;
  }
  if (spec_.verb == Verb::partition_up || spec_.verb == Verb::remove) {
    for (Entry& other : timeline_.entries_) other.holds_partition_ &= !meets(other);
  }
  if (spec_.verb == Verb::slow_partition || spec_.verb == Verb::partition_down) {
    holds_partition_ = true;
    begin_spell();
  } else if (spec_.verb <= Verb::remove_rule) {  // an operator waits out throttling, so it is never refused
    service_.history.record({.kind = EventKind::request, .entity = entity, .detail = "manage"});
    if (!service_.capacity.is_unlimited()) service_.capacity.run({Operation::manage, entity}, {[](void*) {}});
  }
}

/// Reads of an entity's properties, as a monitor makes them (THR-2).
void Timeline::Entry::manage() {
  const EntityId entity = service_.broker.resolve(spec_.entity);
  Capacity& capacity = service_.capacity;
  for (std::int64_t call = 0; call < spec_.count; ++call) {
    const bool is_admitted = capacity.admits(entity);
    service_.history.record({.kind = is_admitted ? EventKind::request : EventKind::throttled,
                             .entity = entity,
                             .detail = "manage"});
    if (is_admitted && !capacity.is_unlimited()) capacity.run({Operation::manage, entity}, {[](void*) {}});
  }
}

void Timeline::Entry::act_on(Group& group) {
  if (spec_.verb == Verb::scale) return group.scale(spec_.count);
  std::vector<Processor*> running;
  for (const auto& processor : group.processors) {
    if (!processor->has_stopped()) running.push_back(processor.get());
  }
  std::int64_t instance = spec_.instance;
  if (instance == Intervention::random_instance)
    instance = 1 + static_cast<std::int64_t>(victims_.below(running.size()));
  for (std::int64_t place = 1; Processor * processor : running) {
    if (instance == Intervention::all_instances || instance == place++) act_on(*processor);
  }
}

void Timeline::Entry::act_on(Processor& processor) const {
  switch (spec_.verb) {
    case Verb::crash:
      return processor.crash(spec_.lasting, spec_.link);
    case Verb::hang:
      return processor.crash(spec_.lasting, LinkLoss::silent);
    case Verb::pause:
      return processor.pause(spec_.lasting);
    case Verb::resume:
      return processor.resume();
    default:
      return processor.disconnect(spec_.lasting);
  }
}

/// All entries together stay within the clock.
Duration Timeline::Entry::added_latency() const {
  return std::min(spec_.delay, Duration(200 * 365 * 24h) / std::ssize(timeline_.entries_));
}

void Timeline::Entry::change_latency(Duration change) {
  for (const auto& group : timeline_.clients_->groups) {
    if (is_named(spec_.consumer, spec_.producer, group->spec.name)) group->add_latency(change);
  }
  for (const auto& producer : timeline_.clients_->producers) {
    Connection& connection = producer->connection;
    if (is_named(spec_.producer, spec_.consumer, connection.caller.client->name))
      connection.add_latency(change);
  }
}

/// A spell that begins while the last one goes on prolongs it.
void Timeline::Entry::begin_spell() {
  if (!std::exchange(is_in_spell_, true)) {
    if (spec_.verb == Verb::add_latency) change_latency(added_latency());
    if (keeps_run_going()) ++timeline_.awaited_;
  }
  spell_.set(later(service_.now(), spec_.lasting));
}

void Timeline::Entry::end_spell() {
  is_in_spell_ = false;
  if (keeps_run_going()) --timeline_.awaited_;
  if (spec_.verb == Verb::add_latency) return change_latency(-added_latency());
  holds_partition_ = false;
  const auto goes_on = std::ranges::find_if(
      timeline_.entries_, [&](const Entry& other) { return other.spec_.verb == spec_.verb && meets(other); });
  if (goes_on == timeline_.entries_.end()) return undo(spec_, service_.broker);
  apply(goes_on->spec_, service_.broker, {});
}

bool Timeline::Entry::meets(const Entry& other) const {
  return other.holds_partition_ && other.spec_.entity == spec_.entity &&
         (spec_.verb == Verb::remove ||
          partition_meant(other.spec_, service_.broker) == partition_meant(spec_, service_.broker));
}

}  // namespace brokersim
