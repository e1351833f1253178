#include <algorithm>
#include <fstream>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Job {
  double arrival;
  double service;
};

/// G/G/c, first come first served: each job takes the worker that is free soonest.
void expect_the_recursion(const std::vector<Job>& jobs, const std::string& trace,
                          const std::string& service) {
  for (const std::size_t workers : {1U, 3U, 8U}) {
    std::vector<double> free_at(workers, jobs.front().arrival);
    double total = 0;
    double worst = 0;
    for (const Job& job : jobs) {
      double& soonest = *std::ranges::min_element(free_at);
      soonest = std::max(soonest, job.arrival) + job.service;
      total += soonest - job.arrival;
      worst = std::max(worst, soonest - job.arrival);
    }
    const test::Simulated run = test::simulate(
        fmt::format("drain: never\nqueues: {{q: {{}}}}\nproducers: {{p: {{to: q, trace: {}}}}}\n"
                    "consumers: {{c: {{from: q, instances: {}, processing: {{expression: {}}}}}}}\n",
                    trace, workers, service));
    EXPECT_EQ(run["completed"], jobs.size());
    EXPECT_NEAR(run["latency_mean"], total / static_cast<double>(jobs.size()), 1e-6) << workers;
    EXPECT_NEAR(run["latency_max"], worst, 1e-6) << workers;
  }
}

class Replay : public testing::Test {
 protected:
  /// A scenario with the queues a and b, whose producer has these keys and whose trace has those.
  [[nodiscard]] std::string scenario(std::string_view rows, std::string_view trace_keys,
                                     std::string_view producer_keys = "", std::string_view rest = "") const {
    return fmt::format("queues: {{a: {{}}, b: {{}}}}\nproducers:\n  p: {{trace: {{file: '{}', {}}}, {}}}\n{}",
                       folder.write("t.csv", rows).string(), trace_keys, producer_keys, rest);
  }

  static std::string refusal(const std::string& yaml, const std::string& command = "validate") {
    const test::ProgramResult result = test::run_on(command, yaml);
    EXPECT_EQ(result.exit_code, 2);
    return result.err;
  }

  test::TemporaryFolder folder;
};

TEST_F(Replay, AgreesWithTheQueueRecursionOnAShuffledTrace) {
  std::mt19937 random(7);
  std::vector<Job> jobs;
  std::vector<std::string> lines;
  for (std::uint64_t at = 0; jobs.size() < 2000; at += 1 + random() % 400) {
    const std::uint64_t took = random() % 1100;
    jobs.push_back({static_cast<double>(at) / 1000, static_cast<double>(took) / 1000});
    lines.push_back(fmt::format("{{\"time\": {}, \"took\": {}}}\n", 1'772'442'000'000 + at, took));
  }
  std::ranges::shuffle(lines, random);
  std::string text;
  for (const std::string& line : lines) text += line;
  expect_the_recursion(jobs, fmt::format("{{file: '{}', unit: ms}}", folder.write("t.jsonl", text).string()),
                       "took / 1000.0");
}

TEST_F(Replay, AgreesWithTheQueueRecursionOnAzuresLlmTrace) {
  const auto file = test::source_path("../shared/samples/traces/azure-llm-2023-code-first3000.csv");
  std::ifstream in(file);
  if (!in) GTEST_SKIP() << "the sample is absent";
  std::vector<Job> jobs;
  std::string date;
  std::getline(in, date);
  char mark = 0;
  for (double hour = 0, minute = 0, second = 0, context = 0, generated = 0;
       in >> date >> hour >> mark >> minute >> mark >> second >> mark >> context >> mark >> generated;) {
    jobs.push_back({hour * 3600 + minute * 60 + second, context * 0.0001 + generated * 0.03});
  }
  ASSERT_EQ(jobs.size(), 3000);
  expect_the_recursion(jobs, fmt::format("'{}'", file.string()),
                       "ContextTokens * 0.0001 + GeneratedTokens * 0.03");
}

TEST_F(Replay, FillsBatchesAndBundlesForEachDestinationApart) {
  const char* rows = "time,queue\n0,a\n1,B\n2,A\n3,\n4,a\n";
  for (const std::string key : {"batch", "bundle"}) {
    const auto run = test::simulate_with_history(scenario(rows, "to: queue", "to: b, " + key + ": 2"));
    if (key == "batch") {
      EXPECT_THAT(run.column("enqueued", "message"), ElementsAre("p-1", "p-3", "p-2", "p-4", "p-5"));
      EXPECT_THAT(run.column("enqueued", "entity"), ElementsAre("a", "a", "b", "b", "a"));
    } else {
      EXPECT_THAT(run.column("enqueued", "entity"), ElementsAre("a", "b", "a"));
      EXPECT_THAT(run.times("enqueued"), ElementsAre(2, 3, 4));
    }
  }
}

TEST_F(Replay, WaitsOnlyForPredecessorsThatAreBoundForTheSameQueue) {
  const auto run = test::simulate_with_history(
      scenario("time,queue,key,took\n0,b,k,5\n1,a,k,0\n2,b,k,0\n", "to: queue, category: key", "",
               "consumers: {c: {from: '*', max_concurrent_calls: 2, processing: {expression: took},\n"
               "                handler: [{wait_for: predecessor}]}}"));
  EXPECT_THAT(run.column("completed", "message"), ElementsAre("p-2", "p-1", "p-3"));
  EXPECT_THAT(run.times("completed"), ElementsAre(1, 5, 5));
}

TEST_F(Replay, TakesTheSessionFromAColumn) {
  const auto run =
      test::simulate_with_history(scenario("time,version\n0,1.1\n0,1.10\n0,1.1\n", "session_id: version",
                                           "to: a", "consumers: {c: {from: a, processing: 1s}}"),
                                  {"--set", "queues.a.requires_session=true"});
  EXPECT_THAT(run.column("created", "category"), ElementsAre("1.1", "1.10", "1.1"));
  EXPECT_THAT(run.times("completed"), ElementsAre(1, 1, 2));
}

TEST_F(Replay, LoopsUntilTheProducerStops) {
  const char* rows = "time\n2026-03-02 09:00:00\n2026-03-02 09:00:01\n2026-03-02 09:00:05\n";
  const char* keys = "from: 2026-03-02 09:00:01, until: 4s, loop: unlimited";
  EXPECT_THAT(
      test::simulate_with_history(scenario(rows, keys, "to: a, start: 1s, stop: 10s")).times("created"),
      ElementsAre(1, 4, 7));
  EXPECT_THAT(refusal(scenario(rows, keys, "to: a")), HasSubstr("never stops"));
}

TEST_F(Replay, RefusesARowWithoutAKnownDestination) {
  EXPECT_THAT(refusal(scenario("time,queue\n0,a\n1,c\n", "to: queue")),
              HasSubstr("t.csv:3: there is no queue or topic 'c'"));
  EXPECT_THAT(refusal(scenario("time,queue\n0,a\n1,\n", "to: queue")),
              HasSubstr("t.csv:3: the row has no destination"));
  EXPECT_THAT(refusal(scenario("time\n0\n", "speed: 1")), HasSubstr("a producer needs `to`"));
}

TEST_F(Replay, NamesTheCellThatSpoilsAColumnOfNumbers) {
  const char* rows = "time,took\n0,1\n1,n/a\n2,3\n";
  for (const char* reader : {"consumers: {c: {from: a, processing: {expression: took * 2}}}",
                             "consumers: {c: {from: a, handler: [{when: time > 1 AND took > 2, do: defer}]}}",
                             "topics: {t: {subscriptions: {s: {rules: {slow: took > 2}}}}}"}) {
    EXPECT_THAT(refusal(scenario(rows, "speed: 1", "to: a", reader)),
                HasSubstr("t.csv:3: 'n/a' in column 'took' is not a number"));
  }
  const char* reads_text = "consumers: {c: {from: a, handler: [{when: took = 'n/a', do: dead_letter}]}}";
  EXPECT_EQ(test::simulate(scenario(rows, "speed: 1", "to: a", reads_text))["dead_lettered"], 1);
}

TEST_F(Replay, NamesTheRowOnWhichAnExpressionFailsInTheRun) {
  EXPECT_THAT(refusal(scenario("time,took\n5,1\n6,1\n7,1\n5.5,\n", "speed: 1", "to: a",
                               "consumers: {c: {from: a, processing: {expression: took}}}"),
                      "run"),
              HasSubstr("t.csv:5;"));
}

}  // namespace
}  // namespace brokersim
