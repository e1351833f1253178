#include "sim/scenario/warnings.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "sim/scenario/routes.hpp"

namespace brokersim {
namespace {

using Warnings = std::vector<Warning>;

/// For each entity, the most forwards that a message may take from there, up to `ceiling`.
std::vector<std::int64_t> longest_chains(const Scenario& scenario, const Routes& routes,
                                         std::int64_t ceiling) {
  std::vector<std::int64_t> hops(scenario.entities.size());
  for (bool grows = true; std::exchange(grows, false);) {
    for (std::size_t i = hops.size(); i-- > 0;) {
      const std::int64_t own = scenario.entities[i].role == Role::topic ? 0 : 1;  // FWD-8
      for (const std::size_t next : routes.next(i)) {
        const std::int64_t chain = std::min(hops[next] + own, ceiling);
        if (chain > hops[i]) hops[i] = chain, grows = true;
      }
    }
  }
  return hops;
}

/// The way from `start` to its first hop too many, or to the first entity that it passes twice.
std::vector<std::size_t> way_from(std::size_t start, const Scenario& scenario, const Routes& routes,
                                  const std::vector<std::int64_t>& hops) {
  std::vector<std::size_t> way{start};
  for (std::int64_t left = hops[start]; left > 0 && std::ranges::count(way, way.back()) == 1;) {
    if (scenario.entities[way.back()].role != Role::topic) --left;
    way.push_back(
        std::ranges::max(routes.next(way.back()), {}, [&](std::size_t next) { return hops[next]; }));
  }
  return way;
}

Warnings long_chains(const Scenario& scenario, const Routes& routes) {
  const std::int64_t limit = scenario.service_bus.assumptions.max_hops;
  const std::vector<std::int64_t> hops = longest_chains(scenario, routes, limit + 1);
  // A chain is named from its start if it has one, and its later parts are not named again.
  std::vector<std::size_t> starts = routes.entry_points();
  for (std::size_t i = 0; i < hops.size(); ++i) starts.push_back(i);
  Warnings warnings;
  std::vector<bool> is_named(hops.size());
  std::set<std::size_t> cycles;
  for (const std::size_t start : starts) {
    if (hops[start] <= limit || is_named[start]) continue;
    routes.mark_after(start, is_named);
    std::vector<std::size_t> way = way_from(start, scenario, routes, hops);
    const bool is_cycle = std::ranges::count(way, way.back()) > 1;
    if (is_cycle) way.erase(way.begin(), std::ranges::find(way, way.back()));
    if (is_cycle && !cycles.insert(std::ranges::min(way)).second) continue;
    std::string paths;
    for (const std::size_t entity : way)
      paths += (paths.empty() ? "" : " > ") + scenario.entities[entity].path();
    warnings.push_back(
        {way.front(),
         fmt::format("the forwarding {} {} {} more than {} hops, and a message that goes so far is "
                     "dead-lettered (FWD-9)",
                     is_cycle ? "cycle" : "chain", paths, is_cycle ? "can take" : "takes", limit),
         is_cycle ? "make sure that a filter ends it" : "shorten it"});
  }
  return warnings;
}

Warnings passing_destinations(const Scenario& scenario, const Routes& routes) {
  Warnings warnings;
  for (std::size_t i = 0; i < scenario.entities.size(); ++i) {
    const EntityDescription& entity = scenario.entities[i];
    const EntityOptions& options = entity.options;
    const bool forwards =
        !options.forward_to.empty() || !options.forward_dead_lettered_messages_to.empty();  // FWD-24, IDLE-6
    if (entity.role == Role::subscription || routes.sources(i).empty() ||
        options.auto_delete_on_idle == forever || forwards)
      continue;
    warnings.push_back(
        {i,
         fmt::format("{} is deleted when idle for {}, though {} forwards to it (FWD-13, FWD-24)", entity.name,
                     to_string(options.auto_delete_on_idle),
                     scenario.entities[routes.sources(i).front()].path()),
         "remove its auto_delete_on_idle"});
  }
  return warnings;
}

Warnings undrained_subscriptions(const Scenario& scenario) {
  if (scenario.script) return {};
  std::set<std::string_view> drained;
  for (const ConsumerSpec& consumer : scenario.consumers)
    drained.insert(consumer.sources.begin(), consumer.sources.end());
  Warnings warnings;
  for (std::size_t i = 0; i < scenario.entities.size(); ++i) {
    const EntityDescription& entity = scenario.entities[i];
    if (entity.role != Role::subscription || entity.rules.empty() || !entity.options.forward_to.empty() ||
        drained.contains(entity.path()))
      continue;
    warnings.push_back(
        {i,
         fmt::format("nothing drains the subscription {}, so its messages fill the topic's quota",
                     entity.path()),
         "give it a consumer or a forward_to, or remove it"});
  }
  return warnings;
}

}  // namespace

std::vector<Warning> warnings_of(const Scenario& scenario) {
  constexpr std::size_t most_of_a_kind = 20;
  const Routes routes(scenario.entities);
  Warnings all;
  for (Warnings kind : {long_chains(scenario, routes), passing_destinations(scenario, routes),
                        undrained_subscriptions(scenario)}) {
    if (kind.size() > most_of_a_kind) {
      kind[most_of_a_kind - 1].remedy += fmt::format(" (and {} more like it)", kind.size() - most_of_a_kind);
      kind.resize(most_of_a_kind);
    }
    all.insert(all.end(), kind.begin(), kind.end());
  }
  return all;
}

}  // namespace brokersim
