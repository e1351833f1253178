#include "sim/studies/capacity.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "sim/cli/command.hpp"
#include "sim/cli/html.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/cli/study_report.hpp"

namespace brokersim {
namespace {

/// The loader reads the conditions in place of `expect`, as it knows the names that they may use.
std::vector<Expectation> read_conditions(const ScenarioFile& file, LoadOptions options,
                                         std::vector<std::string> conditions) {
  if (conditions.empty()) return {};
  for (std::string& text : conditions) text = "'" + absl::StrReplaceAll(text, {{"'", "''"}}) + "'";
  options.settings.push_back("expect=[" + absl::StrJoin(conditions, ", ") + "]");
  try {
    return file.load(options).expectations;
  } catch (const BadInput& error) {
    std::vector<Problem> problems = error.problems();
    for (Problem& problem : problems) problem.where = {"--while", 0};
    throw BadInput(std::move(problems));
  }
}

Exit run(const Arguments& arguments) {
  const ScenarioFile file(arguments.operands[0]);
  LoadOptions options = arguments.load_options();
  std::vector<Contender> contenders;
  for (const std::string& variant : arguments.variants_of(file)) {
    options.variant = variant;
    contenders.push_back({variant.empty() ? "default" : variant, file.load(options)});
    contenders.back().scenario.expectations = read_conditions(file, options, arguments.all("while"));
  }
  Outputs outputs(arguments, {"json", "html"}, other_files_of(contenders));
  ProgressBar bar;
  const CapacityStudy study =
      study_capacity(contenders, arguments.has("sensitivity"), arguments.jobs(), bar.counting("searches"));
  bar.clear();
  report_study(study, "capacity", arguments, outputs);
  return Exit::done;
}

}  // namespace

Command capacity_command() {
  return {"capacity",
          "SCENARIO",
          "Find the highest load that each variant sustains, and what limits it",
          "scenarios/work-queue.yaml --while 'latency_p99 < 2s'",
          {{"while", "EXPECTATION", "a condition that must hold too; may be repeated", true},
           {"sensitivity", "", "search again with each cost halved and doubled"},
           variant_flag(),
           set_flag(),
           seed_flag(),
           jobs_flag(),
           html_flag(),
           json_flag()},
          run};
}

}  // namespace brokersim
