#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/sim/runs/small_scenarios.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;

ProgramResult explain(const std::string& yaml, const Words& flags) { return run_on("explain", yaml, flags); }

std::ptrdiff_t lines_in(const std::string& text) { return std::ranges::count(text, '\n'); }

/// Each odd message is overtaken by the next, so violation N is message 2N - 1.
std::string overtaking() {
  return line("", "count: 60, rate: 1/s, session_id: a",
              "instances: 2, handler: [{when: 'sim.number % 2 = 1', processing: 1500ms}]");
}

TEST(Explain, TellsAViolationBeyondTheFirstTen) {
  const std::string story = explain(overtaking(), {"--violation", "25"}).out;
  EXPECT_THAT(story, HasSubstr("In q, a #49 was processed after #50"));
  EXPECT_THAT(story, ContainsRegex("48.000 s +p-49 \\(a #49\\) +arrives at q from p"));
  EXPECT_THAT(story, ContainsRegex("49.000 s +p-50 \\(a #50\\) +is processed by c#[12]\n"));
  EXPECT_THAT(story, ContainsRegex("49.500 s +p-49 .*#50 has overtaken it"));
  EXPECT_THAT(story, HasSubstr("The cause is concurrency"));
  EXPECT_LT(lines_in(story), 20);
}

TEST(Explain, SaysWhatOvertookAMessage) {
  EXPECT_THAT(explain(overtaking(), {"--message", "p-7"}).out, HasSubstr("#8 has overtaken it"));
}

TEST(Explain, LeavesOutTheMiddleOfALongCategory) {
  const std::string story = explain(overtaking(), {"--category", "a"}).out;
  EXPECT_THAT(story, testing::AllOf(HasSubstr("(a #1)"), HasSubstr("lines left out"), HasSubstr("(a #60)")));
  EXPECT_LT(lines_in(story), 60);
}

TEST(Explain, FoldsRepeatsAndEndsWithTheRule) {
  const std::string story = explain(line("max_delivery_count: 500", "count: 1, rate: 1/s",
                                         "processing: 1s, handler: [{do: abandon}]"),
                                    {"--message", "p-1"})
                                .out;
  EXPECT_THAT(story, ContainsRegex("abandoned by c#1 .*498 more times until 500.000 s"));
  EXPECT_THAT(story, ContainsRegex("500.000 s .*MaxDeliveryCountExceeded \\(DC-6"));
  EXPECT_LT(lines_in(story), 15);
}

TEST(Explain, FoldsAFanOut) {
  const std::string story =
      explain(topic("s: {}, 'x-$i': {for: {i: 99}}", "count: 1, rate: 1/s"), {"--message", "p-1"}).out;
  EXPECT_THAT(story, ContainsRegex("is copied to .* 98 other places"));
  EXPECT_LT(lines_in(story), 15);
}

TEST(Explain, FollowsAnOperationThroughItsBundle) {
  const std::string story =
      explain(read_file(source_path("scenarios/ledger-unbundling.yaml")), {"--message", "shop-15"}).out;
  EXPECT_THAT(story,
              ContainsRegex("shop-bundle-2 +arrives at ledger(.|\n)*shop-15 .* arrives at transactions"));
}

TEST(Explain, RefusesWhatDoesNotExistAndSaysWhatDoes) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--violation", "31"}, "from 1 to 30"},
      {{"--violation", "0"}, "whole number from 1"},
      {{"--message", "p-61"}, "p-1, p-2, p-3, p-60"},
      {{"--category", "b"}, "are a"},
      {{}, "give one of"},
      {{"--category", "a", "--message", "p-1"}, "give one of"}};
  for (const auto& [flags, advice] : cases) {
    const ProgramResult result = explain(overtaking(), flags);
    EXPECT_EQ(result.exit_code, 2) << advice;
    EXPECT_THAT(result.err, HasSubstr(advice));
  }
}

TEST(Explain, IsOfferedByTheSummary) {
  const std::string summary =
      run_on("run", overtaking(), {"--seed", "7", "--set", "consumers.c.handler.0.when=sim.number = 1"}).out;
  EXPECT_THAT(summary, HasSubstr("brokersim explain scenario.yaml --set "
                                 "'consumers.c.handler.0.when=sim.number = 1' --seed 7 --violation 1\n"));
  EXPECT_THAT(
      run_on("run", line("", "count: 1, rate: 1/s, message_id: 'a b'", "handler: [{do: dead_letter}]")).out,
      HasSubstr("brokersim explain scenario.yaml --message 'a b'\n"));
}

}  // namespace
}  // namespace brokersim::test
