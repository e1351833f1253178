#include <iostream>

#include <fmt/core.h>

#include "sim/cli/command.hpp"

namespace brokersim {
namespace {

Exit validate(const Arguments& arguments) {
  const ScenarioFile file(arguments.operands[0]);
  LoadOptions options = arguments.load_options();
  if (arguments.has("print")) {
    std::cout << file.print(options);
    return Exit::done;
  }
  const Scenario scenario = file.load(options);
  const std::vector<std::string> variants =
      options.variant.empty() ? file.variants() : std::vector<std::string>();
  for (const std::string& variant : variants) {
    options.variant = variant;
    std::ignore = file.load(options);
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
