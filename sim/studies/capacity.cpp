#include "sim/studies/capacity.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/run_facts.hpp"
#include "sim/processes/children.hpp"
#include "sim/studies/capacity_json.hpp"
#include "sim/studies/capacity_search.hpp"
#include "sim/studies/cost.hpp"

namespace brokersim {
namespace {

/// The keys of `namespace.costs` but for `busy_after`, which moves no steady limit.
std::vector<std::string_view> varied_costs() {
  std::vector<std::string_view> keys(names_of<Cost>.begin(), names_of<Cost>.end());
  keys.insert(keys.end(), {"units_per_entity", "credits_per_second"});
  return keys;
}

Scenario with_cost(Scenario scenario, std::string_view key, double factor) {
  Costs& costs = scenario.costs;
  if (const std::optional<Cost> cost = named<Cost>(key)) {
    Duration& time = costs.*member_of(*cost);
    time = from_seconds(seconds(time) * factor);
  }
  if (key == "units_per_entity") costs.units_per_entity *= factor;
  if (key == "credits_per_second")
    costs.credits_per_second = std::llround(static_cast<double>(costs.credits_per_second) * factor);
  return scenario;
}

/// Whether the cost makes a difference to the pilot's work, or to a store's share of the units.
bool uses(const Scenario& scenario, std::string_view cost, const Probe& pilot) {
  const NamespaceOptions& service_bus = scenario.service_bus;
  if (cost == "units_per_entity") {
    return service_bus.tier == Tier::premium &&
           scenario.costs.units_per_entity / 2 < static_cast<double>(service_bus.messaging_units);
  }
  return pilot_of(SteadyWorkload(with_cost(scenario, cost, 2))).utilisation != pilot.utilisation;
}

}  // namespace

CapacityStudy study_capacity(std::span<const Contender> contenders, bool with_sensitivity, std::size_t jobs,
                             const StudyProgress& on_progress) {
  struct Task {
    std::size_t contender = 0;
    std::string_view cost;  ///< empty for the scenario as it stands
    double factor = 1;
    SustainableLoad load;
  };
  std::vector<Task> tasks;
  for (std::size_t i = 0; i < contenders.size(); ++i) tasks.push_back({i});
  for (std::size_t i = 0; with_sensitivity && i < contenders.size(); ++i) {
    const Probe pilot = pilot_of(SteadyWorkload(contenders[i].scenario));
    for (const std::string_view cost : varied_costs()) {
      if (uses(contenders[i].scenario, cost, pilot))
        tasks.insert(tasks.end(), {{i, cost, 0.5}, {i, cost, 2}});
    }
  }
  const auto work = [&](std::size_t i) {
    const Scenario& scenario = contenders[tasks[i].contender].scenario;
    return json_text(nlohmann::json(find_capacity(with_cost(scenario, tasks[i].cost, tasks[i].factor))));
  };
  std::size_t done = 0;
  run_in_children(tasks.size(), jobs, work, [&](std::size_t i, const ChildResult& result) {
    nlohmann::json::parse(result.value()).get_to(tasks[i].load);
    on_progress(++done, tasks.size());
    return true;
  });

  CapacityStudy study;
  CostChange unchanged;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const auto& [name, scenario] = contenders[i];
    study.variants.push_back(
        {name, facts_of(scenario), scenario.prices.currency, scenario.prices.as_of, tasks[i].load});
    unchanged.rates.push_back(tasks[i].load.rate);
  }
  if (!with_sensitivity) return study;
  std::vector<CostChange>& changes = study.sensitivity.emplace();
  for (const Task& task : std::span(tasks).subspan(contenders.size())) {
    auto change = std::ranges::find_if(
        changes, [&](const CostChange& one) { return one.cost == task.cost && one.factor == task.factor; });
    if (change == changes.end())
      change = changes.insert(change, {std::string(task.cost), task.factor, unchanged.rates});
    change->rates[task.contender] = task.load.rate;
  }
  return study;
}

}  // namespace brokersim
