#include <iostream>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "sim/cli/command.hpp"
#include "sim/cli/html.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/engine/run_facts.hpp"
#include "sim/studies/slurm.hpp"
#include "sim/studies/sweep_page.hpp"

namespace brokersim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t usual_tasks = 100;

void check_flags(const Arguments& arguments) {
  if (arguments.text("out").value_or("").empty() || arguments.text("out") == "-")
    throw BadInput({"brokersim sweep", 0}, "a folder for the results is needed", "name one with --out");
  for (const std::string flag : {"slurm", "json", "html"}) {
    if (arguments.has(flag) && arguments.has("shard")) {
      throw BadInput({"--" + flag, 0}, "it needs the whole sweep, and --shard runs a part",
                     "give it to a sweep without --shard");
    }
  }
  for (const std::string flag : {"sbatch", "tasks"}) {
    if (arguments.has(flag) && !arguments.has("slurm"))
      throw BadInput({"--" + flag, 0}, "it applies only to Slurm", "add --slurm");
  }
  check_sbatch_options(arguments.all("sbatch"));
}

Shard read_shard(const Arguments& arguments) {
  const std::string text = arguments.text("shard").value_or("1/1");
  const std::size_t slash = text.find('/');
  Shard shard;
  if (slash != std::string::npos && absl::SimpleAtoi(text.substr(0, slash), &shard.number) &&
      absl::SimpleAtoi(text.substr(slash + 1), &shard.count) && shard.number >= 1 &&
      shard.number <= shard.count && shard.count <= most_sweep_runs) {
    return shard;
  }
  throw BadInput({"--shard", 0}, fmt::format("'{}' will not do", text),
                 fmt::format("give I/N, with I from 1 to N and N at most {}", most_sweep_runs));
}

void prepare_folder(const fs::path& runs, const fs::path& table, const Arguments& arguments) {
  std::error_code error;
  if (fs::exists(table, error) && !is_sweep_csv(table))
    throw BadInput({table.string(), 0}, "no sweep wrote this file", "move it, or name another --out");
  fs::create_directories(runs, error);
  if (error) {
    throw BadInput({runs.string(), 0}, "the folder cannot be made: " + error.message(),
                   "give --out a folder that you may write to");
  }
  for (const std::string flag : {"json", "html"}) {
    const std::optional<std::string> file = arguments.text(flag);
    if (file && fs::weakly_canonical(fs::absolute(*file)) == fs::weakly_canonical(fs::absolute(table)))
      throw BadInput({"--" + flag, 0}, *file + " is the sweep's own table", "name another file");
  }
}

/// The words that name the same runs to another process.
std::vector<std::string> words_of(const Arguments& arguments) {
  const std::string& file = arguments.operands[0];
  std::vector<std::string> words{"sweep", as_operand(file)};
  for (const std::string flag : {"vary", "variant", "set", "seed", "replications", "out"}) {
    for (const std::string& value : arguments.all(flag)) {
      if (!value.empty()) words.push_back("--" + flag + "=" + value);
    }
  }
  return words;
}

void run_on_slurm(const Sweep& sweep, const std::vector<std::size_t>& runs, JobArray array) {
  if (runs.empty()) return;
  array.tasks = std::min(array.tasks, runs.size());
  ProgressBar bar;
  bool is_announced = false;
  const std::string job = run_job_array(array, [&](const std::string& id) {
    if (!std::exchange(is_announced, true))
      std::cerr << fmt::format("Waiting for Slurm job {0}. It outlives this command; scancel {0} stops it.\n",
                               id);
    if (bar.is_due()) bar.counting("runs")(sweep.count_stored(runs), runs.size());
  });
  bar.clear();
  if (sweep.count_stored(runs) == runs.size()) return;
  std::cerr << fmt::format("Slurm job {0} ended without every result. Its logs are {1}/slurm-{0}_*.log.\n",
                           job, array.log_folder.string());
}

/// Returns how many there are.
std::size_t report_failures(const std::vector<SweepRun>& runs, const Sweep& sweep, const std::string& file) {
  constexpr std::size_t most_shown = 10;
  Terminal errors(std::cerr, false);
  std::size_t count = 0;
  for (const SweepRun& run : runs) {
    if (run.record.measurement || ++count > most_shown) continue;
    errors.line("failed: " + command_line("run", file, sweep.options(run.point, run.seed)));
    errors.line("  " + run.record.error);
  }
  if (count > 0)
    errors.line(fmt::format("{} of {} runs failed. The same command tries them again.", count, runs.size()));
  return count;
}

Exit run_sweep(const Arguments& arguments) {
  check_flags(arguments);
  const Shard shard = read_shard(arguments);
  const std::size_t tasks = arguments.number("tasks", 1, most_slurm_tasks).value_or(usual_tasks);
  const std::size_t replications = arguments.number("replications", 1, most_sweep_runs).value_or(1);
  const ScenarioFile file(arguments.operands[0]);
  const LoadOptions shared = arguments.load_options();
  const Grid grid = read_grid(arguments.all("vary"), file, shared, replications);
  const fs::path folder = arguments.text("out").value_or("");
  const fs::path table = folder / "results.csv";
  const RunStore store(folder / "runs");

  std::optional<ProgressBar> bar;
  const Sweep sweep({file, shared, grid, replications, arguments.jobs()}, store,
                    bar.emplace().counting("points checked"));
  bar.reset();
  prepare_folder(store.folder(), table, arguments);
  Outputs outputs(arguments, {"json", "html"}, sweep.other_files());
  std::ostream* csv = arguments.has("shard") ? nullptr : &outputs.add(table);

  const std::vector<std::size_t> mine = sweep.runs_of(shard);
  const std::vector<std::size_t> pending = sweep.pending(mine);
  if (!pending.empty()) std::ignore = OutputFile(store.folder() / "*.run");  // fails now, not after a run
  if (arguments.has("slurm")) {
    run_on_slurm(sweep, pending, {words_of(arguments), tasks, arguments.all("sbatch"), store.folder()});
  } else {
    sweep.run(pending, bar.emplace().counting("runs"));
    bar.reset();
  }

  Terminal terminal(outputs.terminal(), outputs.has_colour());
  const std::string tally =
      fmt::format("Runs: {} new, {} reused.", pending.size(), mine.size() - pending.size());
  SweepResults results{.runs = sweep.gather(mine)};
  if (csv != nullptr) {
    results = summarise(grid, std::move(results.runs));
    write_csv(*csv, results);
    if (std::ostream* out = outputs.find("json")) write_json(*out, results);
    if (std::ostream* out = outputs.find("html")) {
      const RunFacts facts = facts_of(file.load(sweep.options(0, results.runs.front().seed)));
      html::write_page(*out, page_of(results, facts), source_of("sweep", arguments));
    }
    outputs.commit();
    write_summary(terminal, results);
    terminal.line();
    terminal.line(tally + " Each has a row in " + table.string());
  } else {
    terminal.line(tally + " Once every shard has ended, the same sweep without --shard gathers them.");
  }
  return report_failures(results.runs, sweep, arguments.operands[0]) == 0 ? Exit::done : Exit::cannot_finish;
}

}  // namespace

Command sweep_command() {
  return {
      "sweep",
      "SCENARIO",
      "Run every combination of some values, here or on a cluster",
      "scenarios/work-queue.yaml --set messages=20000 --vary latency=1ms,5ms \\\n"
      "    --vary consumers.workers.prefetch_count=0,16 --replications 5 --out sweep",
      {{"vary", "KEY=A,B,C", "try each value of a param, a dotted path or `variant`; may be repeated", true},
       {"out", "DIR", "keep the runs and results.csv here; runs that it has are not repeated"},
       {"replications", "N", "run each point with N seeds; 1 by default"},
       variant_flag(),
       set_flag(),
       seed_flag(),
       jobs_flag(),
       {"json", "FILE", "write the means, intervals and effects as JSON; - is standard output"},
       html_flag(),
       {"shard", "I/N", "do only part I of N, counted from 1"},
       {"slurm", "", "submit the runs as a job array, and wait"},
       {"sbatch", "OPTION", "pass one option to sbatch, as --sbatch=--time=30; may be repeated", true},
       {"tasks", "N", fmt::format("share the runs among N tasks of the array; {} by default", usual_tasks)}},
      run_sweep};
}

}  // namespace brokersim
