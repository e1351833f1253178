#include "sim/studies/compare.hpp"

#include <algorithm>

#include "sim/cli/command.hpp"
#include "sim/cli/html.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/cli/study_report.hpp"

namespace brokersim {
namespace {

/// A file's name without its folder and ending, unless another file has the same.
std::string short_name(const std::string& path, const std::vector<std::string>& paths) {
  if (std::ranges::count(paths, path) > 1)
    throw BadInput({path, 0}, "it is given twice", "name each file once");
  const auto stem = [](const std::string& file) { return std::filesystem::path(file).stem().string(); };
  return std::ranges::count(paths, stem(path), stem) > 1 ? path : stem(path);
}

Exit run(const Arguments& arguments) {
  std::vector<Contender> contenders;
  LoadOptions options = arguments.load_options();
  for (const std::string& path : arguments.operands) {
    const ScenarioFile file(path);
    for (const std::string& variant : arguments.variants_of(file)) {
      std::string name = variant.empty() ? "default" : variant;
      if (arguments.operands.size() > 1)
        name = short_name(path, arguments.operands) + (variant.empty() ? "" : ":" + variant);
      options.variant = variant;
      contenders.push_back({name, file.load(options)});
    }
  }
  const auto replications = arguments.number("replications", 1, 10'000);
  Outputs outputs(arguments, {"json", "html"}, other_files_of(contenders));
  ProgressBar bar;
  const ComparisonStudy study = compare(contenders, replications, arguments.jobs(), bar.counting("runs"));
  bar.clear();
  report_study(study, "compare", arguments, outputs);
  return Exit::done;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "SCENARIO...",
          "Run files or variants on the same seeds, and show them side by side",
          "scenarios/convoy.yaml --replications 20",
          {{"replications", "N", "the number of seeds; 10 by default"},
           variant_flag(),
           set_flag(),
           seed_flag(),
           jobs_flag(),
           html_flag(),
           json_flag()},
          run};
}

}  // namespace brokersim
