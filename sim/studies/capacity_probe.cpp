#include "sim/studies/capacity_probe.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/metrics/metric.hpp"
#include "analysis/wording.hpp"
#include "sim/engine/platform_meter.hpp"
#include "sim/engine/run.hpp"
#include "sim/processes/children.hpp"
#include "sim/studies/capacity_backlogs.hpp"
#include "sim/studies/capacity_json.hpp"

namespace brokersim {
namespace {

/// Anything this busy is the cause of whatever backs up behind it.
constexpr double nearly_full = 0.98;

struct Resource {
  Bottleneck name;
  double load = 0;
};

/// Adds up what a run asks of the namespace, and notes what it is refused.
struct Demand final : Observer {
  double events = 0;
  double stored_bytes = 0;
  std::vector<double> work;  ///< by entity
  double all_work = 0;
  bool is_throttled = false;
  Error error = Error::none;  ///< of the first send that was refused
  EntityId refused_at = EntityId::none;

  void record(const Event& event) override {
    events += event.kind != EventKind::entity_created && event.kind != EventKind::rule_added ? 1 : 0;
    if (event.kind == EventKind::enqueued) stored_bytes += static_cast<double>(event.message->size.count);
    if (event.kind == EventKind::worked) add_work(event.entity, static_cast<double>(event.amount));
    if (event.kind == EventKind::send_failed) refuse(event.error, event.entity);
    if (event.kind != EventKind::throttled) return;
    is_throttled = true;
    if (event.detail == "send" || event.detail == "transaction") refuse(Error::service_busy, event.entity);
  }

  void add_work(EntityId entity, double amount) {
    all_work += amount;
    if (entity == EntityId::none) return;
    if (index_of(entity) >= work.size()) work.resize(index_of(entity) + 1);
    work[index_of(entity)] += amount;
  }

  void refuse(Error with, EntityId entity) {
    if (error != Error::none) return;
    error = with;
    refused_at = entity;
  }
};

/// The units or credits, or the busiest store if that is fuller. `length` is the seconds of load.
Resource busiest_in_namespace(const Scenario& scenario, const Results& results, Demand demand,
                              double capacity, double length) {
  const NamespaceOptions& service_bus = scenario.service_bus;
  const double load = demand.all_work / length / capacity;
  if (service_bus.tier != Tier::premium) {
    return {{Limit::credits, fmt::format("the namespace's {} credits a second", with_commas(capacity))},
            load};
  }
  Resource busiest{
      {Limit::units, fmt::format("the namespace's messaging units ({})", service_bus.messaging_units)}, load};
  const double units = scenario.costs.units_per_entity * static_cast<double>(service_bus.partitions);
  for (std::size_t id = demand.work.size(); id-- > 0;) {
    const EntityFacts& entity = results.entities[id].facts;
    if (entity.parent != EntityId::none) {
      demand.work[index_of(entity.parent)] += demand.work[id];
    } else if (const double own = demand.work[id] / length / (units * 1e9); own > busiest.load * 1.0001) {
      busiest = {{Limit::store, fmt::format("the store of {}, which can use {:g} of the messaging units",
                                            entity.path, units)},
                 own};
    }
  }
  return busiest;
}

Resource busiest_on_platform(const PlatformMeter& meter) {
  Resource busiest;
  for (const auto& [name, load] : meter.links) {
    const bool is_half = name.ends_with("_UP") || name.ends_with("_DOWN");
    if (load > busiest.load)
      busiest = {{Limit::link, "the link " + (is_half ? name.substr(0, name.rfind('_')) : name)}, load};
  }
  for (const auto& [name, load] : meter.hosts) {
    if (load > busiest.load) busiest = {{Limit::cores, "the cores of the host " + name}, load};
  }
  return busiest;
}

Bottleneck refusal_of(const Demand& demand, const RunOutcome& outcome, const Resource& broker) {
  if (demand.error == Error::none) {
    const auto failed = std::ranges::find(outcome.verdicts, false, &Verdict::passed);
    return failed != outcome.verdicts.end() ? Bottleneck{Limit::condition, "the condition " + failed->text}
                                            : Bottleneck{};
  }
  if (demand.error == Error::service_busy && broker.name.kind != Limit::none) return broker.name;
  const std::string& path = outcome.results[demand.refused_at].facts.path;
  if (demand.error == Error::quota_exceeded) return {Limit::quota, "the size quota of " + path};
  return {Limit::refusal, fmt::format("sends to {} fail with {}", path, name_of(demand.error))};
}

Probe probe_here(const Scenario& scenario, double rate, Outlook outlook) {
  const Duration duration = *scenario.duration;
  Run run(scenario);
  Demand demand;
  Backlogs backlogs(scenario, run.history());
  Piles piles(scenario, run.history());
  const PlatformMeter meter(Time(duration / 3), Time(duration));
  run.history().subscribe(demand);
  run.history().subscribe(backlogs);
  if (outlook == Outlook::quotas) run.history().subscribe(piles);
  const RunOutcome outcome = run.finish().require_balance();

  const Totals totals = totals_of(outcome.results);
  const double created = std::max(1.0, static_cast<double>(totals.tally[Count::created]));
  const auto each = [&](std::string_view metric) {
    return find_metric(metric)->read(totals).value_or(0) / created;
  };
  Probe probe{.completed = each("completed"),
              .dead_lettered = each("dead_lettered"),
              .unrouted = each("unrouted"),
              .events = demand.events / created,
              .stored_bytes = demand.stored_bytes / created,
              .billed_operations = each("billed_operations") + outcome.results.waits_under_way / created,
              .drain_seconds = seconds(outcome.results.simulated_time - duration)};
  // The drain's work counts too, so this is what the load asks for, even if that is more than there is.
  Resource broker;
  if (run.capacity() > 0) {
    broker = busiest_in_namespace(scenario, outcome.results, demand, run.capacity(), created / rate);
    probe.utilisation = demand.all_work / (created / rate) / run.capacity();
  }
  const Resource platform = busiest_on_platform(meter);
  const Resource& busiest = broker.load >= platform.load ? broker : platform;
  probe.load = busiest.load;
  probe.refusal = refusal_of(demand, outcome, broker);
  if (broker.load > 1) probe.overload = broker.name;

  if (const std::optional<Growth> growth = backlogs.worst(); growth && broker.load <= 1) {
    const bool is_throttled = demand.is_throttled && broker.name.kind != Limit::none;
    probe.overload = busiest.load >= nearly_full ? busiest.name
                     : is_throttled              ? broker.name
                                                 : growth->bottleneck;
    probe.arrivals = rests_on_cost_model(probe.overload.kind) ? 0 : growth->arrivals;
    probe.load = 1 / std::max(1 - growth->share, 0.01);
  }
  probe.rotation_seconds = backlogs.rotation_seconds();
  probe.filling = piles.first_to_fill();
  return probe;
}

}  // namespace

Probe probe(const Scenario& scenario, double rate, Outlook outlook) {
  return nlohmann::json::parse(
      run_in_child([&] { return json_text(nlohmann::json(probe_here(scenario, rate, outlook))); }).value());
}

}  // namespace brokersim
