#include "sim/engine/run.hpp"

#include "analysis/html/run_page.hpp"
#include "analysis/reports/history_csv.hpp"
#include "analysis/reports/json.hpp"
#include "analysis/reports/markup.hpp"
#include "analysis/reports/series.hpp"
#include "analysis/reports/summary.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/html.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/engine/run_facts.hpp"
#include "sim/processes/graphviz.hpp"

namespace brokersim {
namespace {

Exit run(const Arguments& arguments) {
  const Scenario scenario = ScenarioFile(arguments.operands[0]).load(arguments.load_options());
  Outputs outputs(arguments, {"json", "history", "series", "html"}, scenario.other_files);
  if (arguments.has("html")) require_graphviz();
  std::optional<html::Recorder> recorder;
  std::optional<HistoryCsv> history;
  std::optional<Series> series;
  Run run(scenario);
  History& events = run.history();
  if (std::ostream* out = outputs.find("history")) events.subscribe(history.emplace(events, *out));
  if (outputs.find("series") != nullptr) events.subscribe(series.emplace(events, run.capacity()));
  if (arguments.has("html"))
    events.subscribe(recorder.emplace(events, run.capacity(), scenario.script != nullptr));

  ProgressBar bar;
  const auto [results, verdicts] = run.finish([&](const Progress& progress) {
    outputs.check();
    if (bar.is_due()) bar.draw(progress.share, approximately(progress.now.time_since_epoch()) + " simulated");
  });
  bar.clear();
  RunFacts facts = facts_of(scenario);
  const std::string explain = command_line("explain", arguments.operands[0], arguments.load_options());
  if (!results.first_violations.empty()) facts.explain_violation = explain + " --violation 1";
  if (const auto& dead = results.first_dead_letter) {
    facts.explain_dead_letter = explain +
                                (dead->message_id.starts_with('-') ? " --message=" : " --message ") +
                                shell_word(dead->message_id);
  }
  if (history) history->flush();
  if (series) write_csv(*outputs.find("series"), series->points());
  if (std::ostream* out = outputs.find("json")) write_json(*out, facts, results, verdicts);
  if (recorder) {
    html::write_page(*outputs.find("html"),
                     html::run_page(facts, results, verdicts, *recorder, lay_out_graphs),
                     source_of("run", arguments));
  }
  outputs.commit();
  write_summary(outputs.terminal(), facts, results, verdicts, outputs.has_colour());
  if (!results.balances()) return Exit::cannot_finish;
  return all_passed(verdicts) ? Exit::done : Exit::expectation_failed;
}

}  // namespace

Command run_command() {
  return {"run",
          "SCENARIO",
          "Simulate a scenario and judge its expectations",
          "scenarios/convoy.yaml --variant no-sessions --json result.json",
          {variant_flag(),
           set_flag(),
           seed_flag(),
           json_flag(),
           html_flag(),
           {"history", "FILE", "write every event as CSV"},
           {"series", "FILE", "write rates, depths and utilisation over time as CSV"}},
          run};
}

}  // namespace brokersim
