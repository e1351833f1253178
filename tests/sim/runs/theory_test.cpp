// The simulator against formulas.
#include <cmath>
#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

auto near(double expected, double share = 0.03) { return DoubleNear(expected, expected * share); }

Simulated queue_with(double rate, int workers, const std::string& processing,
                     const std::string& handler = "[]") {
  return simulate(fmt::format(R"(
queues: {{q: {{max_delivery_count: 3}}}}
producers: {{p: {{to: q, rate: {}/s, count: 500000}}}}
consumers: {{c: {{from: q, max_concurrent_calls: {}, processing: {}, handler: {}}}}}
)",
                              rate, workers, processing, handler));
}

TEST(Theory, MM1) {
  const Simulated run = queue_with(70, 1, "{exponential: 10ms}");
  const double mean = 1.0 / (100 - 70);
  EXPECT_THAT(run["latency_mean"], near(mean));
  EXPECT_THAT(run["latency_p50"], near(mean * std::log(2)));
  EXPECT_THAT(run["latency_p95"], near(mean * std::log(20)));
  EXPECT_THAT(run["throughput"], near(70));
}

TEST(Theory, MD1) {
  const double load = 0.7;
  EXPECT_THAT(queue_with(70, 1, "10ms")["latency_mean"] - 0.01, near(0.01 * load / (2 * (1 - load))));
}

TEST(Theory, ErlangC) {
  const int servers = 8;
  const double erlangs = 6;
  double blocking = 1;
  for (int n = 1; n <= servers; ++n) blocking = erlangs * blocking / (n + erlangs * blocking);
  const double waits = blocking / (1 - erlangs / servers * (1 - blocking));
  EXPECT_THAT(queue_with(600, servers, "{exponential: 10ms}")["latency_mean"],
              near(0.01 + waits * 0.01 / (servers - erlangs)));
}

TEST(Theory, TheShareDeadLetteredIsPToTheN) {
  const Simulated run = queue_with(10, 1, "1ms", "[{chance: 0.4, do: abandon}]");
  EXPECT_THAT(run["dead_lettered.MaxDeliveryCountExceeded"] / run["created"], near(std::pow(0.4, 3)));
  EXPECT_THAT(run["handler_runs"] / run["created"], near(1 + 0.4 + 0.16));
}

TEST(Theory, DistributionsHaveTheirMeansAndPercentiles) {
  const auto latencies = [](const std::string& processing) { return queue_with(1, 1000, processing); };
  const Simulated lognormal = latencies("{lognormal: {median: 2ms, p99: 20ms}}");
  EXPECT_THAT(lognormal["latency_p50"], near(0.002));
  EXPECT_THAT(lognormal["latency_p99"], near(0.020));
  EXPECT_THAT(latencies("{uniform: [1s, 3s]}")["latency_p95"], near(2.9));
  EXPECT_THAT(latencies("{normal: {mean: 1s, stddev: 100ms}}")["latency_p95"], near(1.1645));
  EXPECT_THAT(latencies("{pareto: {min: 1s, shape: 3}}")["latency_mean"], near(1.5));
  EXPECT_THAT(latencies("{one_of: {1s: 3, 5s: 1}}")["latency_mean"], near(2));
  const Simulated percentiles = latencies("{percentiles: {p50: 10ms, p95: 40ms, p99: 50ms}}");
  EXPECT_THAT(percentiles["latency_p50"], near(0.010));
  EXPECT_THAT(percentiles["latency_p95"], near(0.040));
}

TEST(Theory, StagesCreateTheIntegralOfTheRate) {
  const Simulated run = simulate_with_history(R"(
queues: {q: {}}
producers: {p: {to: q, arrivals: even, stages: [{duration: 2s, rate: 2/s}, {duration: 1s, rate: 2/s}]}}
)");
  // The ramp has made t^2 / 2 messages by time t.
  EXPECT_THAT(run.times("created"), ElementsAre(0, DoubleNear(std::sqrt(2), 1e-8), 2, 2.5));
}

TEST(Theory, ZipfGivesTheFirstCategoryItsShare) {
  const Simulated run = simulate_with_history(R"(
queues: {q: {}}
categories: {k: {count: 3, pick: zipf, skew: 1}}
producers: {p: {to: q, categories: k, count: 10000}}
)");
  const auto categories = run.column("created", "category");
  EXPECT_THAT(static_cast<double>(std::ranges::count(categories, "k-1")),
              near(10000 / (1 + 1.0 / 2 + 1.0 / 3)));
}

TEST(CostModel, THR_7_AUnitCarriesWhatItsCostsAllow) {
  const std::string scenario = R"(
duration: 10s
warmup: 2s
latency: 1ms
namespace: {tier: premium, messaging_units: 1}
queues: {q: {}}
producers: {p: {to: q, rate: max, max_in_flight: 50}}
consumers: {c: {from: q, max_concurrent_calls: 400}}
)";
  const double queue_message = 94e-6 + 135e-6;
  EXPECT_THAT(simulate(scenario)["throughput"], near(1 / queue_message));
  EXPECT_THAT(simulate(scenario, {"--set", "producers.p.size=8KB"})["throughput"],
              near(1 / (8 * queue_message)));
  // One entity can use four units, however many there are.
  EXPECT_THAT(simulate(scenario, {"--set", "namespace.messaging_units=16", "--set",
                                  "producers.p.max_in_flight=150"})["throughput"],
              near(4 / queue_message));
}

TEST(CostModel, ABurstKeepsTheUnitsFullyBusyUntilItsWorkIsDone) {
  const ProgramResult run = run_on("run", R"(
duration: 2s
namespace: {tier: premium, costs: {queue_send: 1ms}}
queues: {q: {}}
producers: {p: {to: q, count: 1000}}
)",
                                   {"--series", "-"});
  std::istringstream rows(run.out);
  std::string row;
  std::getline(rows, row);
  ASSERT_THAT(row, testing::EndsWith(",utilisation"));
  int count = 0;
  for (; std::getline(rows, row); ++count) {
    EXPECT_NEAR(std::stod(row.substr(row.rfind(',') + 1)), std::stod(row) < 1 ? 1 : 0, 1e-6) << row;
  }
  EXPECT_GT(count, 100);
}

TEST(CostModel, ABusyEntityHoldsUpNoOther) {
  const Simulated run = simulate(R"(
duration: 3s
namespace: {tier: premium, messaging_units: 16}
queues: {hot: {}, calm: {}}
producers: {flood: {to: hot, rate: 80000/s}, few: {to: calm, rate: 100/s}}
consumers: {c: {from: calm}}
)");
  EXPECT_LT(run["latency_max"], 0.001);
}

Simulated chain(int first, int second, double rate, const std::string& duration) {
  return simulate(read_file(source_path("scenarios/topic-chain.yaml")),
                  {"--set", fmt::format("first={}", first), "--set", fmt::format("second={}", second),
                   "--set", fmt::format("producers.publisher.rate={}/s", rate), "--set",
                   "duration=" + duration, "--set", "warmup=1s", "--set", "drain=0", "--set", "expect=[]"});
}

TEST(CostModel, FWD_27_OverloadedTheNarrowRootDeliversMore) {
  for (const auto& [narrow, wide] : {std::pair(20, 200), std::pair(10, 50), std::pair(5, 400)}) {
    const double wide_capacity = 16e6 / (280 + wide * 167 + wide * (280 + 167 * narrow));
    for (const double overload : {1.1, 2.0, 10.0}) {
      EXPECT_GT(chain(narrow, wide, wide_capacity * overload, "3s")["throughput"],
                chain(wide, narrow, wide_capacity * overload, "3s")["throughput"])
          << narrow << "x" << wide << " at " << overload;
    }
  }
}

TEST(CostModel, FWD_26_OneSendThrough20ForwardsBills21) {
  const Simulated run = simulate(R"(
queues: {q-$i: {for: {i: 20}}}
topics: {t: {subscriptions: {s-$i: {for: {i: 20}, forward_to: q-$i}}}}
producers: {p: {to: t, count: 1}}
)");
  EXPECT_EQ(run["billed_operations"], 21);
  EXPECT_EQ(run["billed_operations.forward"], 20);
}

const std::string platform = R"(
duration: 100s
drain: 0
platform:
  links: {wan: {bandwidth: 8Mbps, latency: 35ms}}
  hosts: {plant: {link: wan}, office: {link: wan}, server: {cores: 2}}
queues: {a: {}, b: {}}
expect: [unfinished >= 0]
)";

TEST(Platform, SendersShareALink) {
  const Simulated run = simulate_with_history(platform + R"(
producers:
  small: {to: a, host: plant, rate: max, max_in_flight: 50, size: 10000B}
  large: {to: b, host: office, rate: max, max_in_flight: 50, size: 50000B}
)");
  const auto destinations = run.column("sent", "entity");
  // Each gets half of a million bytes a second.
  EXPECT_THAT(static_cast<double>(std::ranges::count(destinations, "a")), near(100 * 500000.0 / 10000));
  EXPECT_THAT(static_cast<double>(std::ranges::count(destinations, "b")), near(100 * 500000.0 / 50000));
}

TEST(Platform, ATransferTakesItsSizeOverTheBandwidthAndTheLatency) {
  const Simulated run = simulate(platform + R"(
producers: {p: {to: a, host: plant, count: 1, size: 100000B}}
consumers: {c: {from: a, host: office}}
)");
  EXPECT_THAT(run["latency_max"], near(2 * (0.1 + 0.035), 1e-6));
}

TEST(Platform, SixteenBusyHandlersOnTwoCoresFinishWhatTwoCoresCan) {
  const std::string busy = platform + R"(
producers: {p: {to: a, count: 10000}}
consumers: {c: {from: a, host: server, max_concurrent_calls: 16, cpu: {uniform: [10ms, 90ms]}}}
)";
  EXPECT_THAT(simulate(busy)["throughput"], near(2 / 0.05));
  EXPECT_THAT(simulate(busy + "timeline: [{at: 25s, do: crash, consumer: c, lasting: 50s}]")["throughput"],
              near(1 / 0.05));
}

TEST(Platform, AFileInSimGridsFormatWorksAndABadOneIsBadInput) {
  const TemporaryFolder folder;
  const std::string xml = R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
  <host id="cloud" speed="1Gf"/><host id="edge" speed="2Gf"/>
  <link id="l" bandwidth="1MBps" latency="10ms"/>
  <route src="edge" dst="cloud"><link_ctn id="l"/></route>
</zone></platform>)";
  const auto scenario = [&](const std::string& text, const std::string& broker = "cloud") {
    return fmt::format(R"(
platform: {{file: {}, broker_host: {}}}
queues: {{q: {{}}}}
producers: {{p: {{to: q, count: 1, size: 100000B}}}}
consumers: {{c: {{from: q, host: edge, cpu: 1s}}}}
)",
                       folder.write("platform.xml", text).string(), broker);
  };
  // The request for a message, the transfer and its latency, then a second's work at twice the speed.
  EXPECT_THAT(simulate(scenario(xml))["latency_max"], near(0.01 + 0.1 + 0.01 + 0.5, 1e-6));

  const auto without = [&](const std::string& part) {
    return std::string(xml).erase(xml.find(part), part.size());
  };
  for (const std::string& bad : {std::string("not xml"), without("</zone>"),
                                 without(R"(<host id="cloud" speed="1Gf"/>)"), without("1MBps")}) {
    const ProgramResult result = run_on("run", scenario(bad));
    EXPECT_EQ(result.exit_code, 2) << bad;
    EXPECT_THAT(result.err, testing::HasSubstr("scenario.yaml:2: platform: SimGrid refuses"));
  }
  EXPECT_THAT(run_on("run", scenario(xml, "nowhere")).err, testing::HasSubstr("no host nowhere"));
}

}  // namespace
}  // namespace brokersim::test
