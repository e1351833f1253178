#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/sim/runs/small_scenarios.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::HasSubstr;

TEST(Timeline, WhatTheBrokerWouldRefuseIsFoundBeforeTheRun) {
  const ProgramResult result = run_on("validate", three_messages + R"(timeline:
  - {at: 1s, do: update, entity: q, lock_duration: 1s}
  - {at: 3s, do: delete, entity: q}
  - {at: 2s, do: delete, entity: q}
)");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("scenario.yaml:4: update of q: lock_duration is 1s"));
  EXPECT_THAT(result.err, HasSubstr("scenario.yaml:5: delete of q: there is no such entity"));
}

TEST(Timeline, ALateEntryKeepsTheRunGoingOnlyForStoredMessages) {
  const std::string late =
      three_messages +
      "consumers: {c: {from: q}}\ntimeline: [{at: 30m, do: update, entity: q, status: active}]";
  EXPECT_EQ(simulate(late).simulated_time, 0);
  const Simulated blocked = simulate(late, {"--set", "queues.q.status=receive_disabled"});
  EXPECT_EQ(blocked.simulated_time, 1800);
  EXPECT_EQ(blocked["completed"], 3);
}

TEST(Timeline, ClientsMayNameWhatItCreates) {
  const Simulated run = simulate(R"(
topics: {t: {}}
producers: {p: {to: t, rate: 1/s, arrivals: even, count: 10}}
consumers: {c: {from: t/late}}
timeline: [{at: 3s, do: create, subscription: t/late}, {at: 8s, do: remove_rule, entity: t/late, rule: $Default}]
expect: [completed(t/late) == 5]
)");
  EXPECT_EQ(run["unrouted"], 5);
}

/// A message is sent each second from 0 to 29 s, and is not tried again.
Simulated with_spells(const std::string& timeline) {
  return simulate(line("", "count: 30, rate: 1/s, retry: {max_retries: 0}", "", "timeline:" + timeline));
}

TEST(Timeline, APartitionComesBackWhenItsLastOutageEnds) {
  const std::string outages = R"(
  - {at: 1s, do: partition_down, entity: q, lasting: 20s}
  - {at: 8s, do: partition_down, entity: q, partition_key: k, lasting: 2s}
)";
  EXPECT_EQ(with_spells(outages)["send_failed"], 20);
  EXPECT_EQ(with_spells(outages + "  - {at: 5s, do: partition_up, entity: q}")["send_failed"], 4 + 2);
  EXPECT_EQ(with_spells(outages + "  - {at: 5s, do: delete, entity: q}\n"
                                  "  - {at: 5s, do: create, queue: q}")["send_failed"],
            4 + 2);
}

TEST(Timeline, ALongSlownessOutlastsAShortOneWithinIt) {
  const Simulated run = with_spells(R"(
  - {at: 0, do: slow_partition, entity: q, delay: 300ms, lasting: 20s}
  - {at: 4500ms, do: slow_partition, entity: q, delay: 600ms, lasting: 5s}
)");
  EXPECT_NEAR(run["latency_mean"], (15 * 0.3 + 5 * 0.6) / 30, 1e-9);
}

TEST(Timeline, ANameMayComeBackInAnotherCase) {
  const std::string yaml = R"(
duration: 10s
queues: {in: {forward_to: work}, work: {}}
producers: {p: {to: in, rate: 1/s, arrivals: even}}
consumers: {c: {from: work, processing: 100ms}}
timeline: [{at: 4500ms, do: delete, entity: work}, {at: 4500ms, do: create, queue: WORK}]
)";
  const ProgramResult page = run_on("run", yaml, {"--html", "-"});
  EXPECT_EQ(page.exit_code, 0) << page.err;
  EXPECT_THAT(page.out, HasSubstr(">WORK</text>"));
  EXPECT_THAT(run_on("capacity", yaml).out, HasSubstr("the consumer c, on WORK"));
}

}  // namespace
}  // namespace brokersim::test
