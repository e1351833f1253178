#include <filesystem>

#include <gmock/gmock.h>

#include "tests/sim/runs/small_scenarios.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Run, TheExitCodeTellsWhatHappened) {
  EXPECT_EQ(run_on("run", three_messages + "expect: [active == 3]").exit_code, 0);
  EXPECT_EQ(run_on("run", three_messages + "expect: [active == 4]").exit_code, 1);
  EXPECT_EQ(run_on("run", three_messages + "expect: [activ == 4]").exit_code, 2);
  EXPECT_THAT(run_on("run", three_messages, {"--jsno", "x"}).err, HasSubstr("did you mean --json?"));
  EXPECT_EQ(run_on("run", three_messages, {"--seed", "-1"}).exit_code, 2);
  EXPECT_EQ(run_on("run", three_messages, {"--json", "scenario.yaml"}).exit_code, 2);
  EXPECT_EQ(run_on("run", three_messages, {"--json", "-", "--history", "-"}).exit_code, 2);
  EXPECT_EQ(run_on("run", three_messages, {"--json", "no/such/folder.json"}).exit_code, 2);
}

TEST(Run, ALoopInWhichNoTimePassesIsNamed) {
  const ProgramResult handlers = run_on("run", R"(
queues: {a: {}, b: {}}
producers: {p: {to: a, count: 2000}}
consumers: {there: {from: a, handler: [{send: b}]}, back: {from: b, handler: [{send: a}]}}
)");
  EXPECT_EQ(handlers.exit_code, 3);
  EXPECT_THAT(handlers.err, HasSubstr("a -> there -> b"));
  const ProgramResult producer =
      run_on("run", "duration: 1s\nqueues: {q: {}}\nproducers: {p: {to: q, rate: max}}");
  EXPECT_EQ(producer.exit_code, 3);
  EXPECT_THAT(producer.err, HasSubstr("p -> q -> p"));
}

TEST(Run, ANameMayLookLikeTheLongPathOfASubscription) {
  const std::string queue = "queues: {a/subscriptions/b: {}}\n";
  EXPECT_EQ(simulate(queue + R"(
producers: {p: {to: a/subscriptions/b, count: 3}}
consumers:
  c: {from: a/subscriptions/b, handler: [{do: dead_letter}]}
  d: {from: a/subscriptions/b/$DeadLetterQueue}
)")["completed"],
            3);
  EXPECT_EQ(simulate(queue + "script: [{send: a/subscriptions/b}]")["active"], 1);
}

TEST(Run, MuchWorkAtOneInstantIsNoLoop) {
  EXPECT_EQ(simulate("queues: {q: {}}\nproducers: {p: {to: q, count: 200000}}\nconsumers: {c: {from: q, "
                     "handler: [{do: abandon}]}}")["dead_lettered"],
            200000);
}

TEST(Run, ItIsCutOffAtTheEndOfTheDrain) {
  const std::string slow = three_messages + "consumers: {c: {from: q, processing: 40s}}\ndrain: 100s\n";
  const Simulated run = simulate(slow);
  EXPECT_EQ(run["unfinished"], 1);
  EXPECT_EQ(run.simulated_time, 100);
  EXPECT_EQ(run_on("run", slow + "expect: [completed == 2]").exit_code, 1);
  EXPECT_EQ(simulate(slow, {"--set", "drain=120s"})["unfinished"], 0);
}

TEST(Run, DelaysThatAddUpToMoreThanTheClockHoldsDoNotComeRoundToNothing) {
  const std::string consumer = "consumers: {c: {from: q}}\n";
  for (const std::string& delays :
       {consumer + "timeline: [{for: {i: 2}, at: 0, do: add_latency, latency: 100000d}]",
        consumer + "namespace: {tier: premium, messaging_units: 4, costs: {queue_send: 100000d, "
                   "units_per_entity: 0.5}}",
        std::string("consumers: {c: {from: q, host: h, latency: 1000d}}\nplatform: {hosts: {h: {link: l}}, "
                    "links: {l: {bandwidth: 1Gbps, latency: 106000d}}}")}) {
    const Simulated run = simulate(three_messages + delays);
    EXPECT_EQ(run["handler_runs"], 0) << delays;
    EXPECT_EQ(run["unfinished"], 1) << delays;
  }
  EXPECT_EQ(simulate("duration: 1m\nqueues: {q: {}}\nproducers: {p: {to: q, count: 5, stages: [{for: {i: 2}, "
                     "duration: 100000d, rate: 0}, {duration: 1m, rate: 1/s}]}}")["created"],
            0);
}

TEST(Run, AFailedRunLeavesAnEarlierResultAlone) {
  const TemporaryFolder folder;
  const std::filesystem::path result = folder.write("result.json", "earlier");
  const ProgramResult failed =
      run_on("run", three_messages + "consumers: {c: {from: q, processing: {expression: missing}}}",
             {"--json", result});
  EXPECT_EQ(failed.exit_code, 2);
  EXPECT_THAT(failed.err, HasSubstr("scenario.yaml:3:"));
  EXPECT_EQ(read_file(result), "earlier");
}

TEST(Run, NoResultReplacesAFileThatIsRead) {
  const TemporaryFolder folder;
  const std::map<std::string, std::string> files{
      {"a.yaml", "include: [base.json]\nproducers: {p: {to: q, trace: t.csv}}\nexpect: [sent == 2]\n"},
      {"b.YML", "queues: {q: {}}\n"},
      {"base.json", R"({"queues": {"q": {}}})"},
      {"t.csv", "time\n0\n1\n"}};
  for (const auto& [name, text] : files) folder.write(name, text);
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"test", "--junit", "b.YML", "a.yaml"},
        {"compare", "--html", "b.YML", "a.yaml"},
        {"run", "a.yaml", "--history", "./t.csv"},
        {"run", "a.yaml", "--json", "base.json"},
        {"test", "a.yaml", "--junit", "t.csv"},
        {"test", "a.yaml", "--junit", "t.csv", "--set", "producers.p.to=slip"},
        {"compare", "a.yaml", "--json", "t.csv"},
        {"capacity", "a.yaml", "--json", "base.json"},
        {"sweep", "a.yaml", "--out", "out", "--json", "t.csv"},
        {"sweep", "a.yaml", "--out", "out", "--json", "base.json"}}) {
    const ProgramResult result = run_program(command, {.folder = folder.path()});
    EXPECT_EQ(result.exit_code, 2) << command[0];
    EXPECT_THAT(result.err, testing::AnyOf(HasSubstr("read by the scenario"), HasSubstr("like a scenario")));
  }
  for (const auto& [name, text] : files) EXPECT_EQ(read_file(folder / name), text);
}

TEST(TestCommand, RunsEveryVariantOfEveryFileAndReportsFailures) {
  const TemporaryFolder folder;
  folder.write("a/topology.yaml", "queues: {q: {}}");
  folder.write("a/script.yml",
               "include: topology.yaml\nscript:\n  - {send: q, message_id: <a>}\n  - {receive: q, expect: "
               "{message_id: b}}");
  folder.write("timed.yaml",
               three_messages + "variants: {three: {}, four: {producers.p.count: 4}}\nexpect: [active == 3]");
  const ProgramResult result = run_program({"test", ".", "--junit", "junit.xml"}, {folder.path()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, HasSubstr("script.yml:4:"));
  EXPECT_THAT(result.out, HasSubstr("timed.yaml:4: expected active == 3, got 4"));
  EXPECT_THAT(result.out, HasSubstr("1 passed, 2 failed"));
  const std::string junit = read_file(folder / "junit.xml");
  EXPECT_THAT(junit, HasSubstr(R"(tests="3" failures="2")"));
  EXPECT_THAT(junit, HasSubstr("&lt;a&gt;"));
  EXPECT_THAT(junit, Not(HasSubstr("<a>")));
}

TEST(TestCommand, APathWithoutTestsIsAnError) {
  const TemporaryFolder folder;
  EXPECT_EQ(run_program({"test", folder.path()}).exit_code, 2);
  EXPECT_EQ(run_program({"test", folder / "missing"}).exit_code, 2);
  EXPECT_EQ(run_on("test", three_messages).exit_code, 2);
}

TEST(TestCommand, NamesTheFirstSeedThatFails) {
  const std::string chancy =
      three_messages +
      "consumers: {c: {from: q, handler: [{chance: 0.05, do: dead_letter}]}}\nexpect: [dead_lettered == 0]";
  int first = 1;
  while (run_on("run", chancy, {"--seed", std::to_string(first)}).exit_code == 0) ++first;
  EXPECT_THAT(run_on("test", chancy, {"--seeds", "100", "--set", "description=it's"}).out,
              HasSubstr("brokersim run scenario.yaml --set 'description=it'\\''s' --seed " +
                        std::to_string(first) + "\n"));
}

}  // namespace
}  // namespace brokersim::test
