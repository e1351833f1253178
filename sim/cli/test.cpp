#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "analysis/reports/junit.hpp"
#include "analysis/reports/terminal.hpp"
#include "models/base/text.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/engine/run.hpp"
#include "sim/processes/children.hpp"

namespace brokersim {
namespace {

namespace fs = std::filesystem;
using Status = TestReport::Status;

struct Case {
  std::optional<ScenarioFile> file;  ///< nothing if it cannot be parsed
  std::size_t operand = 0;
  std::size_t first_failure = std::numeric_limits<std::size_t>::max();
  std::size_t failures = 0;
  bool is_bad_input = false;
};

std::vector<fs::path> files_under(const std::string& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(path); entry != fs::end(entry); ++entry) {
    const std::string extension = folded(entry->path().extension().string());
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".yaml" || extension == ".yml") && !entry->is_directory()) {
      files.push_back(entry->path().lexically_normal());
    }
  }
  std::ranges::sort(files);
  return files;
}

class Suite {
 public:
  explicit Suite(const Arguments& arguments)
      : arguments_(arguments),
        options_(arguments.load_options()),
        seeds_(arguments.number("seeds", 1, 100'000'000).value_or(1)) {
    std::set<fs::path> included;
    for (std::size_t operand = 0; operand < arguments.operands.size(); ++operand) {
      for (const fs::path& path : files_under(arguments.operands[operand])) add(path, operand, included);
    }
    // A file that is only a part of another need not stand alone.
    for (std::size_t i = reports.size(); i-- > 0;) {
      if (!cases_[i].file || cases_[i].file->has_checks() ||
          !included.contains(fs::weakly_canonical(reports[i].file)))
        continue;
      cases_.erase(cases_.begin() + static_cast<std::ptrdiff_t>(i));
      reports.erase(reports.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  /// What its scenarios read, beside their own files. Unknown if one cannot be loaded.
  [[nodiscard]] std::optional<std::vector<std::string>> other_files() const {
    std::vector<std::string> files;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (!cases_[i].file) return std::nullopt;
      LoadOptions options = options_;
      options.variant = reports[i].variant;
      try {
        std::ranges::move(cases_[i].file->load(options).other_files, std::back_inserter(files));
      } catch (const BadInput&) {
        return std::nullopt;
      }
    }
    return files;
  }

  void run() {
    ProgressBar bar;
    std::size_t done = 0;
    const std::size_t count = cases_.size() * seeds_;
    run_in_children(
        count, arguments_.jobs(), [&](std::size_t run) { return judge(run / seeds_, run % seeds_); },
        [&](std::size_t run, const ChildResult& result) {
          note(run / seeds_, run % seeds_, result);
          bar.counting("runs")(++done, count);
          return true;
        });
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (seeds_ > 1 && reports[i].status == Status::failed)
        reports[i].text += fmt::format("\n{} of {} seeds fail", cases_[i].failures, seeds_);
    }
  }

  /// Throws BadInput for a path without tests.
  void require_tests() const {
    for (std::size_t operand = 0; operand < arguments_.operands.size(); ++operand) {
      bool has_test = false;
      for (std::size_t i = 0; i < cases_.size(); ++i)
        has_test |= cases_[i].operand == operand && reports[i].status != Status::skipped;
      if (!has_test)
        throw BadInput({arguments_.operands[operand], 0}, "there is no test here",
                       "a test is a .yaml file with `script` or `expect`");
    }
  }

  [[nodiscard]] Exit exit_code() const {
    const auto any = [&](Status status) {
      return std::ranges::count(reports, status, &TestReport::status) > 0;
    };
    if (std::ranges::any_of(cases_, &Case::is_bad_input)) return Exit::bad_input;
    return any(Status::error)    ? Exit::cannot_finish
           : any(Status::failed) ? Exit::expectation_failed
                                 : Exit::done;
  }

  std::vector<TestReport> reports;  ///< beside `cases_`

 private:
  static constexpr std::string_view nothing_to_check = "it has no script and no expectation";

  void add(const fs::path& path, std::size_t operand, std::set<fs::path>& included) {
    try {
      const ScenarioFile file(path);
      for (const std::string& part : file.included_files()) included.insert(fs::weakly_canonical(part));
      for (const std::string& variant : arguments_.variants_of(file)) {
        cases_.push_back({file, operand});
        reports.push_back({path, variant});
      }
    } catch (const BadInput& error) {
      cases_.push_back({.operand = operand, .is_bad_input = true});
      reports.push_back({path, "", Status::error, error.what()});
    }
  }

  /// Runs in a process of its own. Returns what failed, or nothing.
  [[nodiscard]] std::string judge(std::size_t index, std::size_t seed) const {
    if (!cases_[index].file) return "";
    LoadOptions options = options_;
    options.variant = reports[index].variant;
    Scenario scenario = cases_[index].file->load(options);
    if (!scenario.script && scenario.expectations.empty()) return std::string(nothing_to_check);
    options.seed = scenario.service_bus.seed =
        Seed{static_cast<std::uint64_t>(scenario.service_bus.seed) + seed};
    const std::string replay = "replay: " + command_line("run", scenario.file, options);
    note_on_failure("\n" + replay);
    std::string text;
    for (const Verdict& verdict : Run(scenario).finish().require_balance().verdicts) {
      if (!verdict.passed)
        text += fmt::format("{}: expected {}, got {}\n", to_string(verdict.where), verdict.text,
                            verdict.measured);
    }
    return text.empty() ? "" : text + replay;
  }

  void note(std::size_t index, std::size_t seed, const ChildResult& result) {
    const bool is_done = result.status == ChildResult::Status::done;
    if (is_done && result.text.empty()) return;
    Case& test = cases_[index];
    ++test.failures;
    test.is_bad_input |= result.status == ChildResult::Status::bad_input;
    if (seed > test.first_failure) return;
    test.first_failure = seed;
    reports[index].text = result.text;
    reports[index].status = !is_done                          ? Status::error
                            : result.text == nothing_to_check ? Status::skipped
                                                              : Status::failed;
  }

  const Arguments& arguments_;
  LoadOptions options_;
  std::size_t seeds_;
  std::vector<Case> cases_;
};

void print(Terminal terminal, const std::vector<TestReport>& reports) {
  for (const auto& [file, variant, status, text] : reports) {
    constexpr std::array labels{"pass ", "skip ", "FAIL ", "ERROR"};
    terminal.line(fmt::format("{} {}{}", labels[static_cast<std::size_t>(status)], file,
                              variant.empty() ? "" : " [" + variant + "]"),
                  status == Status::passed    ? Tone::plain
                  : status == Status::skipped ? Tone::faint
                                              : Tone::bad);
    for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
      terminal.line("      " + std::string(line));
  }
  const auto count = [&](Status status) { return std::ranges::count(reports, status, &TestReport::status); };
  const auto failed = count(Status::failed) + count(Status::error);
  const auto skipped = count(Status::skipped);
  terminal.line(fmt::format("{} passed, {} failed{}", count(Status::passed), failed,
                            skipped > 0 ? fmt::format(", {} skipped", skipped) : ""),
                failed > 0 ? Tone::bad : Tone::good);
}

/// The files that the report at `path` must not replace. An earlier report is none of them.
std::vector<std::string> files_to_spare(const Suite& suite, const std::string& path) {
  std::error_code unused;
  if (!fs::is_regular_file(path, unused) || fs::is_empty(path, unused)) return {};
  std::string start(256, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (start.find("<testsuite") != std::string::npos) return {};
  if (auto files = suite.other_files()) return *std::move(files);
  throw BadInput({"--junit", 0}, path + " is no report, and may be read by the scenario that has an error",
                 "name another file, or remove it");
}

Exit test(const Arguments& arguments) {
  Suite suite(arguments);
  Outputs outputs(arguments, {"junit"}, files_to_spare(suite, arguments.text("junit").value_or("")));
  suite.run();
  suite.require_tests();
  if (std::ostream* out = outputs.find("junit")) write_junit(*out, suite.reports);
  outputs.commit();
  print({outputs.terminal(), outputs.has_colour()}, suite.reports);
  return suite.exit_code();
}

}  // namespace

Command test_command() {
  return {"test",
          "PATH...",
          "Run the scripts and scenarios in files and folders, with all their variants",
          "scenarios/rules --seeds 10 --junit report.xml",
          {{"variant", "NAME", "run only this variant"},
           set_flag(),
           {"seed", "N", "the first seed, in place of each scenario's"},
           {"seeds", "N", "run each with N seeds in a row"},
           jobs_flag(),
           {"junit", "FILE", "write the results as JUnit XML"}},
          test};
}

}  // namespace brokersim
