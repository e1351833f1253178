#include "sim/studies/compare.hpp"

#include <algorithm>

#include "sim/engine/run_facts.hpp"
#include "sim/processes/children.hpp"
#include "sim/studies/measure.hpp"

namespace brokersim {
namespace {

using Runs = std::vector<Measurement>;  ///< by seed

/// Two equal histories say little of chances that are rarely taken, or of a small run, which is cheap anyway.
bool is_worth_repeating(const Scenario& scenario, const Runs& runs) {
  const auto takes_chances = [](const ConsumerSpec& consumer) {
    return std::ranges::any_of(consumer.handler, [](const HandlerEntry& entry) { return entry.chance < 1; });
  };
  return runs[0].fingerprint != runs[1].fingerprint || runs[0].find("enqueued") < 100'000 ||
         !scenario.timeline.empty() || std::ranges::any_of(scenario.consumers, takes_chances) ||
         std::ranges::any_of(
             scenario.producers, [](const auto& one) { return one.lost_acknowledgements > 0; });
}

/// Every name that any run has, so that a part which one variant lacks is compared as zero.
std::vector<std::string> metric_names(const std::vector<Runs>& all) {
  std::vector<std::string> found;
  for (const Runs& runs : all) {
    for (const Measurement& run : runs) {
      auto place = found.begin();
      for (const auto& [name, value] : run.metrics) {
        const auto known = std::ranges::find(found, name);
        place = std::next(known != found.end() ? known : found.insert(place, name));
      }
    }
  }
  found.insert(found.end(), {"utilisation", "monthly_cost"});
  return found;
}

ComparedVariant summarise(const Contender& contender, const Runs& runs, const Runs& baseline,
                          const std::vector<std::string>& metrics) {
  const Scenario& scenario = contender.scenario;
  ComparedVariant variant{contender.name, facts_of(scenario), scenario.prices.currency,
                          scenario.prices.as_of};
  for (const std::string& name : metrics) {
    std::vector<double> values;
    std::vector<double> differences;
    for (std::size_t seed = 0; seed < runs.size(); ++seed) {
      const std::optional<double> value = runs[seed].find(name);
      const std::optional<double> other = baseline[seed].find(name);
      if (value) values.push_back(*value);
      if (value && other && &runs != &baseline) differences.push_back(*value - *other);
    }
    if (values.empty()) continue;
    variant.metrics.push_back({name, mean_interval(values)});
    if (!differences.empty()) variant.metrics.back().difference = mean_interval(differences);
  }
  const auto count = [&](auto holds) { return static_cast<std::size_t>(std::ranges::count_if(runs, holds)); };
  for (const auto* texts : {&runs.front().passed, &runs.front().failed}) {
    for (const std::string& text : *texts) {
      const auto passes = [&](const Measurement& run) { return std::ranges::count(run.failed, text) == 0; };
      variant.expectations.push_back({text, count(passes)});
    }
  }
  variant.unfinished = count(&Measurement::unfinished);
  variant.is_random =
      runs.size() == 1 || count([&](const Measurement& run) { return run != runs.front(); }) > 0;
  return variant;
}

}  // namespace

ComparisonStudy compare(std::span<const Contender> contenders, std::optional<std::size_t> replications,
                        std::size_t jobs, const StudyProgress& on_progress) {
  ComparisonStudy study{static_cast<std::uint64_t>(contenders.front().scenario.service_bus.seed),
                        replications.value_or(10)};
  std::vector<Runs> runs(contenders.size(), Runs(study.replications));
  std::vector<std::pair<std::size_t, std::size_t>> tasks;  // contender, seed
  std::size_t done = 0;
  const auto run_tasks = [&] {
    const auto work = [&](std::size_t task) {
      Scenario scenario = contenders[tasks[task].first].scenario;
      scenario.service_bus.seed = Seed{study.first_seed + tasks[task].second};
      return to_text(measure(scenario));
    };
    run_in_children(tasks.size(), jobs, work, [&](std::size_t task, const ChildResult& result) {
      runs[tasks[task].first][tasks[task].second] = measurement_from_text(result.value()).value();
      on_progress(++done, contenders.size() * study.replications);
      return true;
    });
    tasks.clear();
  };

  const std::size_t at_first = replications.value_or(2);
  for (std::size_t i = 0; i < contenders.size() * at_first; ++i)
    tasks.emplace_back(i / at_first, i % at_first);
  run_tasks();
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    for (std::size_t seed = at_first; seed < study.replications; ++seed) {
      runs[i][seed] = runs[i].front();
      if (is_worth_repeating(contenders[i].scenario, runs[i])) tasks.emplace_back(i, seed);
    }
  }
  run_tasks();

  const std::vector<std::string> metrics = metric_names(runs);
  for (std::size_t i = 0; i < contenders.size(); ++i)
    study.variants.push_back(summarise(contenders[i], runs[i], runs.front(), metrics));
  return study;
}

}  // namespace brokersim
