#include <iostream>
#include <set>

#include <fmt/core.h>

#include "sim/cli/command.hpp"
#include "sim/scenario/warnings.hpp"

namespace brokersim {
namespace {

/// Loads the scenario, and prints those of its warnings that are not yet `said`.
Scenario load_and_warn(const ScenarioFile& file, const LoadOptions& options, std::set<std::string>& said) {
  Scenario scenario = file.load(options);
  std::vector<Location> locations;
  for (const Warning& warning : warnings_of(scenario)) {
    if (!said.insert(warning.cause).second) continue;
    if (locations.empty()) locations = file.entity_locations(options);
    const std::string variant = options.variant.empty() ? "" : "in the variant " + options.variant + ", ";
    std::cerr << to_string(Problem{locations[warning.entity], "warning: " + variant + warning.cause,
                                   warning.remedy})
              << '\n';
  }
  return scenario;
}

Exit validate(const Arguments& arguments) {
  const ScenarioFile file(arguments.operands[0]);
  LoadOptions options = arguments.load_options();
  if (arguments.has("print")) {
    std::cout << file.print(options);
    return Exit::done;
  }
  std::set<std::string> said;
  const Scenario scenario = load_and_warn(file, options, said);
  const std::vector<std::string> variants =
      options.variant.empty() ? file.variants() : std::vector<std::string>();
  for (const std::string& variant : variants) {
    options.variant = variant;
    load_and_warn(file, options, said);
  }
  std::cout << fmt::format("{} is valid (entities: {}, producers: {}, consumers: {}, variants: {})\n",
                           scenario.file, scenario.entities.size(), scenario.producers.size(),
                           scenario.consumers.size(), file.variants().size());
  return Exit::done;
}

}  // namespace

Command validate_command() {
  return {"validate",
          "SCENARIO",
          "Check a scenario and its variants without running them",
          "scenarios/topic-chain.yaml --set first=2 --set second=3 --print",
          {variant_flag(), set_flag(), seed_flag(), {"print", "", "print it expanded, with every default"}},
          validate};
}

}  // namespace brokersim
