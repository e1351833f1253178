#include "sim/script/script.hpp"

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/scenario/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace brokersim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// The steps begin on line 3.
std::string with_steps(const std::string& steps) {
  return "queues: {work: {}, convoy: {requires_session: true}}\nscript:\n" + steps;
}

ScriptOutcome run(const std::string& text) {
  const Scenario scenario = ScenarioFile::from_text(text, "s.yaml").load();
  ScriptOutcome outcome = ScriptRun(scenario).run();
  EXPECT_TRUE(outcome.results.balances());
  return outcome;
}

/// `line: expected / actual`, or nothing if the script passes.
std::string failure_of(const std::string& text) {
  for (const Verdict& verdict : run(text).verdicts) {
    if (!verdict.passed)
      return std::to_string(verdict.where.line) + ": " + verdict.text + " / " + verdict.measured;
  }
  return "";
}

std::vector<Problem> problems_of(const std::string& text) {
  try {
    std::ignore = ScenarioFile::from_text(text, "s.yaml").load();
  } catch (const BadInput& error) {
    return error.problems();
  }
  return {};
}

TEST(Script, AFailureHasItsLineAndBothValues) {
  const std::string start = with_steps("- {send: work, message_id: a, properties: {n: 2}}\n");
  for (const auto& [steps, failure] : std::vector<std::pair<std::string, std::string>>{
           {"- {receive: work, expect: {delivery_count: 2}}",
            "4: receive work gives delivery_count 2 / delivery_count 1"},
           {"- receive: work\n  expect:\n    message_id: a\n    size: 2KB",
            "7: receive work gives size 2KB / size 1KB"},
           {"- {peek: work, expect: {properties: {n: 2.0}}}",
            "4: peek work gives property n 2.0 / property n 2"},
           {"- {peek: work, expect: {subject: x}}", "4: peek work gives subject 'x' / subject null"},
           {"- {peek: work, expect: nothing}", "4: peek work gives nothing / 1 message (a)"},
           {"- {peek: work, expect: [a, b]}", "4: peek work gives 2 messages / 1 message (a)"},
           {"- {send: work}\n- {peek: work, expect: [a]}",
            "5: peek work gives 1 message / 2 messages (a, script-2)"},
           {"- {receive: work, as: [a, b]}", "4: receive work gives 2 messages to name / 1 message (a)"},
           {"- {receive: work, repeat: 3, expect: {message_id: a}}",
            "4: receive work gives message_id 'a' / nothing, in round 2"},
           {"- {send: work, expect: {error: Argument}}", "4: send work gives error Argument / no error"},
           {"- {send: convoy}", "4: send convoy gives no error / error InvalidOperation"},
           {"- {send: convoy, expect: {error: Argument}}",
            "4: send convoy gives error Argument / error InvalidOperation"},
           {"- {do: create, queue: work}",
            "4: do create work gives no error / error MessagingEntityAlreadyExists"},
           {"- transaction:\n  - {send: work}\n  - {receive: work, expect: nothing}",
            "6: receive work gives nothing"},
           {"- {check: active == 2}", "4: active == 2 / 1"},
           {"expect: [active == 2]", "4: active == 2 / 1"}}) {
    EXPECT_THAT(failure_of(start + steps), testing::StartsWith(failure));
  }
}

TEST(Script, AFailureEndsIt) {
  const auto [results, verdicts] = run(with_steps("- {send: convoy}\n- {wait: 1h}\nexpect: [sent == 0]"));
  EXPECT_EQ(verdicts.size(), 1U);
  EXPECT_EQ(results.simulated_time, 0s);
}

TEST(Script, CompletesCountAsHandlerRuns) {
  EXPECT_EQ(failure_of(with_steps(R"(
- {send: work, session_id: s, batch: 3}
- {receive: work, as: [a, b]}
- {wait: 2s}
- {complete: [b, a]}
- {receive: work, receive_mode: receive_and_delete}
expect: [completed == created, handler_runs == 3, ordering_violations == 1, lost == 0, latency_max == 2s])")),
            "");
}

TEST(Script, ANameDoesNotHideALoss) {
  EXPECT_EQ(failure_of(with_steps(R"(
- {send: work, time_to_live: 1s}
- {receive: work, as: m}
- {wait: 1m}
- {check: lost.expired == 1}
- {complete: m, expect: {error: MessageLockLost}}
expect: [lock_lost == 1])")),
            "");
}

TEST(Script, FieldsMayBeExpressions) {
  EXPECT_EQ(failure_of(with_steps(R"(
- {send: work, repeat: 2, properties: {n: {expression: sim.number * 10}}}
- {peek: work, expect: [{properties: {n: 10}}, {properties: {n: 20}}]})")),
            "");
}

TEST(BadScript, EachMistakeIsOneProblemWithItsRemedy) {
  const std::string start =
      with_steps("- {receive: work, as: first}\n- {accept_session: convoy, as: held}\n");
  for (const auto& [steps, message] : std::vector<std::pair<std::string, std::string>>{
           {"- {recieve: work, as: m}\n- {complete: m}", "did you mean receive"},
           {"- {create: x}", "do: create"},
           {"- wait", "a step is a map"},
           {"- {send: work, wait: 1s}", "both send and wait"},
           {"- {send: wrok}", "did you mean work"},
           {"- {receive: hedl}", "did you mean held"},
           {"- {do: delete, entity: wrok}", "did you mean work"},
           {"- {do: crash, consumer: c}", "timeline"},
           {"- {complete: frist}", "did you mean first"},
           {"- {complete: held}", "is a session"},
           {"- {close: first}", "not a session"},
           {"- {complete: first, reason: x}", "unknown key"},
           {"- {receive: work, expect: {delivery_cont: 1}}", "did you mean delivery_count"},
           {"- {receive: work, expect: {error: MessageLockLos}}", "did you mean MessageLockLost"},
           {"- {receive: work, expect: {state: defered}}", "did you mean deferred"},
           {"- {receive: work, expect: MessageLockLost}", "write {error: MessageLockLost}"},
           {"- {receive: work, expect: {}}", "empty map"},
           {"- {receive: work, expect: {error: Argument, size: 1KB}}", "one or the other"},
           {"- {receive: work, as: m, expect: nothing}", "remove `as`"},
           {"- {accept_session: convoy, as: work}", "another name"},
           {"- {accept_session: convoy, expect: nothing}", "ServiceTimeout"},
           {"- {receive_deferred: 7}", "from: PATH"},
           {"- {transaction: [{transaction: [{wait: 1s}]}]}", "cannot join"},
           {"- {transaction: [{send: work, as: m}]}", "no sequence number"},
           {"- {transaction: [{send: work, repeat: 5000}], repeat: 5000}", "10,000,000"},
           {"- {wait: 80000d}", "200 years"},
           {"- {check: complted == 1}", "completed"},
           {"- {check: []}", "checks nothing"},
           {"duration: 1s", "no script"},
           {"latency: 1ms", "no script"},
           {"producers: {p: {to: work, count: 1}}", "no script"},
           {"timeline: [{at: 1s, do: drop_locks}]", "no script"}}) {
    const std::vector<Problem> problems = problems_of(start + steps);
    ASSERT_EQ(problems.size(), 1U) << steps;
    EXPECT_THAT(to_string(problems.front()), AllOf(HasSubstr("s.yaml:5:"), HasSubstr(message)));
  }
}

TEST(Script, APrintedScriptRunsAlike) {
  for (const auto& entry : std::filesystem::directory_iterator(test::source_path("scenarios/rules"))) {
    const ScenarioFile file(entry.path());
    const Scenario scenario = file.load();
    if (!scenario.script) continue;
    const ScriptOutcome original = ScriptRun(scenario).run();
    const ScriptOutcome printed = run(file.print());
    EXPECT_TRUE(all_passed(printed.verdicts)) << entry.path();
    EXPECT_EQ(printed.verdicts.size(), original.verdicts.size()) << entry.path();
    EXPECT_EQ(printed.results.fingerprint, original.results.fingerprint) << entry.path();
  }
}

TEST(Script, TheManualsExamplesPass) {
  const std::string manual = test::read_file(test::source_path("docs/scripts.md"));
  int examples = 0;
  for (const std::string& block : std::vector<std::string>(absl::StrSplit(manual, "```"))) {
    if (!block.starts_with("yaml")) continue;
    EXPECT_EQ(failure_of(block.substr(4)), "");
    ++examples;
  }
  EXPECT_GT(examples, 0);
}

TEST(Script, RunShowsTheFailingLineAndWritesTheHistory) {
  const test::TemporaryFolder folder;
  const auto file = folder.write("s.yaml", with_steps("- {send: work}\n- {receive: work, expect: nothing}"));
  const auto result = test::run_program({"run", file, "--history", folder / "h.csv"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, HasSubstr("s.yaml:4"));
  EXPECT_THAT(test::read_file(folder / "h.csv"), HasSubstr("delivered,work,script-1"));
}

}  // namespace
}  // namespace brokersim
