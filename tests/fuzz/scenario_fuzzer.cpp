#include "sim/scenario/load.hpp"
#include "sim/scenario/warnings.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/files.hpp"

namespace brokersim::fuzzing {

void try_input(std::string_view input) {
  // It stands among the examples, so that their traces and includes are found.
  static const std::string name = test::source_path("scenarios/fuzz.yaml");
  std::optional<ScenarioFile> file;
  LoadOptions options;
  Scenario scenario;
  const bool is_valid = accepts(
      [&] {
        file = ScenarioFile::from_text(std::string(input), name);
        const std::vector<std::string> variants = file->variants();
        if (const std::size_t pick = input.size() % (variants.size() + 1))
          options.variant = variants[pick - 1];
        scenario = file->load(options);
      },
      true);
  // Printing thousands of like items would take most of the time.
  if (!is_valid || scenario.entities.size() + scenario.producers.size() + scenario.consumers.size() > 50)
    return;
  require(is_utf8(scenario.description), "text is UTF-8");
  warnings_of(scenario);
  const std::string printed = file->print(options);
  require(ScenarioFile::from_text(printed, name).print() == printed, "this prints as itself:\n" + printed);
}

}  // namespace brokersim::fuzzing
