#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

Json json_of(const std::string& command, const std::string& yaml, std::vector<std::string> flags = {}) {
  flags.insert(flags.end(), {"--json", "-"});
  const ProgramResult result = run_on(command, yaml, flags);
  EXPECT_EQ(result.exit_code, 0) << result.err;
  return Json::parse(result.out);
}

std::string shipped(const std::string& name) { return read_file(source_path("scenarios/" + name + ".yaml")); }

/// One queue, with more keys for its producer and its consumer.
std::string queue(const std::string& producer, const std::string& consumer, const std::string& rest = "") {
  return "duration: 2s\nqueues: {q: {}}\nproducers: {p: {to: q, " + producer +
         "}}\nconsumers: {c: {from: q, " + consumer + "}}\n" + rest;
}

void expect_limit(const std::string& yaml, double rate, const std::string& limit, const std::string& named,
                  const std::vector<std::string>& flags = {}) {
  const Json found = json_of("capacity", yaml, flags)["variants"]["default"];
  EXPECT_NEAR(found["rate"].get<double>(), rate, 0.02 * rate) << yaml;
  EXPECT_EQ(found["limit"], limit) << yaml;
  EXPECT_THAT(found["bottleneck"].get<std::string>(), HasSubstr(named));
}

TEST(Capacity, OfTheTopicChainIsTheCostModelsArithmetic) {
  const Json found = json_of("capacity", shipped("topic-chain"));
  for (const auto& [name, forwards] : {std::pair("20x200", 20), std::pair("200x20", 200)}) {
    const double rate = 16e6 / (280 + forwards * (32 + 135 + 280) + 4000 * (32 + 135));
    EXPECT_NEAR(found["variants"][name]["rate"].get<double>(), rate, 0.02 * rate);
    EXPECT_EQ(found["variants"][name]["limit"], "units");
  }
  EXPECT_EQ(found["winners"], Json::array({"20x200"}));
}

TEST(Capacity, FitsMicrosoftsBenchmark) {
  const Json found = json_of("capacity", shipped("benchmark-2016"))["variants"];
  const std::map<std::string, double> published{
      {"queue-1mu", 4401}, {"queue-2mu", 9070}, {"queue-4mu", 16782},  {"topic-1mu", 2223},
      {"topic-2mu", 4499}, {"topic-4mu", 8960}, {"fan-out-2mu", 1676}, {"fan-out-4mu", 3844}};
  for (const auto& [name, rate] : published)
    EXPECT_NEAR(found[name]["rate"].get<double>(), rate, 0.12 * rate);
}

TEST(Capacity, OnStandardIsTheCreditsAndLessInBursts) {
  const std::string standard = "namespace: {tier: standard}\n";
  expect_limit(queue("rate: 10/s, arrivals: even", "", standard), 500, "credits", "1,000");
  const Json bursty = json_of("capacity", queue("rate: 10/s", "", standard))["variants"]["default"];
  EXPECT_EQ(bursty["limit"], "credits");
  // A second's arrivals have a standard deviation of 22, and the worst of 20 seconds must fit.
  EXPECT_NEAR(bursty["rate"].get<double>(), 500 - 2 * 22, 2 * 22);
}

TEST(Capacity, NamesSlowConsumersHoweverTheLoadIsWritten) {
  const std::string slow = "instances: 4, processing: {exponential: 100ms}";
  for (const char* load : {"rate: 5/s, count: 3", "rate: 9000/s", "count: 10", "rate: max, count: 10",
                           "stages: [{duration: 1s, rate: 7/s}]", "rate: 5/s, time_to_live: 1m"})
    expect_limit(queue(load, slow), 40, "consumers", "consumer c");
}

TEST(Capacity, ScalesATrace) {
  const TemporaryFolder folder;
  std::string rows = "at\n";
  for (int i = 0; i < 2000; ++i) rows += std::to_string(i * i) + "\n";
  const std::string trace = "trace: {file: " + folder.write("t.csv", rows).string() + ", time: at}";
  expect_limit(queue(trace, "processing: 100ms"), 10, "consumers", "consumer c");
}

TEST(Capacity, SeesABacklogInAConsumersBuffer) {
  expect_limit(
      queue("rate: 5/s", "processing: 100ms, receive_mode: receive_and_delete, prefetch_count: 50000"), 10,
      "consumers", "consumer c");
}

TEST(Capacity, TakesNoConsumerThatSendsRemindersForAProducer) {
  // Each message has two handler runs, so 50 instances keep up with 25 a second.
  expect_limit(
      queue("rate: 20/s", "processing: 1s, handler: [{when: sim.attempt = 1, do: defer, fetch_after: 1s}]",
            "timeline: [{every: 1s, do: scale, consumer: c, instances: 50}]\n"),
      25, "consumers", "consumer c");
}

TEST(Capacity, TellsAHotSessionFromTooFewReceivers) {
  const std::vector<std::string> sessions{"--set", "queues.q.requires_session=true"};
  // With Zipf's law, the first of three sessions has 6/11 of the messages.
  expect_limit(
      queue("rate: 5/s, categories: k", "processing: 100ms", "categories: {k: {count: 3, pick: zipf}}\n"),
      10 * 11 / 6.0, "session", "k-1", sessions);
  expect_limit(queue("rate: 5/s, categories: k",
                     "processing: 100ms, max_concurrent_sessions: 2, session_idle_timeout: 1us",
                     "categories: {k: {count: 50}}\n"),
               20, "consumers", "consumer c", sessions);
}

TEST(Capacity, NamesOneStore) {
  expect_limit(
      queue("rate: 5/s", "max_concurrent_calls: 100", "namespace: {tier: premium, messaging_units: 16}\n"),
      4e6 / 229, "store", "store of q");
}

TEST(Capacity, NamesAProducerThatAwaitsEachSend) {
  expect_limit(queue("rate: 5/s, max_in_flight: 1, latency: 5ms", ""), 100, "producer", "max_in_flight");
}

TEST(Capacity, NamesALinkOrAHostsCores) {
  const std::string platform =
      "platform: {links: {wan: {bandwidth: 8Mbps, latency: 1ms}}, hosts: {far: {link: wan}, box: {cores: "
      "2}}}\n";
  expect_limit(queue("rate: 5/s, host: far", "", platform), 1e6 / 1024, "link", "link wan");
  expect_limit(queue("rate: 5/s", "host: box, cpu: 10ms, max_concurrent_calls: 4", platform), 200, "cores",
               "box");
}

TEST(Capacity, NamesAQuotaThatFillsWithinTheDuration) {
  expect_limit(
      "duration: 100s\nqueues: {q: {max_size: 1MB}}\nproducers: {p: {to: q, rate: 5/s, arrivals: even}}\n",
      1024 / 100.0, "quota", "of q");
}

TEST(Capacity, SeesAnUnreadSubscriptionFillItsTopicAfterTheProbeHasEnded) {
  const std::string yaml =
      "duration: 1h\ntopics: {t: {subscriptions: {read: {}, unread: {}}}}\nproducers: {p: {to: t, rate: 5/s, "
      "size: 2KB}}\n"
      "consumers: {c: {from: t/read, max_concurrent_calls: 10, processing: 10ms}}\n";
  expect_limit(yaml, 1024 * 1024 / 2.0 / 3600, "quota", "of t");
  const Json brief = json_of("capacity", yaml, {"--set", "duration=1m"})["variants"]["default"];
  EXPECT_EQ(brief["limit"], "consumers");
  EXPECT_THAT(brief["notes"].dump(), HasSubstr("pile up in t/unread. If that goes on, t is full after 8."));
}

/// A day of up to 100 messages a second, of which a probe sees an hour or so.
std::string long_day(const std::string& rest) {
  return "duration: 1d\nlatency: 5ms\nproducers: {p: {to: t, rate: 50/s, arrivals: even, max_in_flight: 1, "
         "size: 4KB}}\n" +
         rest;
}

TEST(Capacity, CarriesForwardOnlyThePilesThatGoOnGrowing) {
  const double fills_in_a_day = 1024 * 1024 / 4.0 / 86400;
  const std::string eager = "assumptions: {expiry: eager}\n";
  for (const std::string& lasting :
       {eager + "queues: {t: {max_size: 5GB, default_message_time_to_live: 14d}}",
        std::string("queues: {t: {max_size: 5GB, auto_delete_on_idle: 1h}}"),
        std::string("queues: {t: {max_size: 5GB}}\nconsumers: {c: {from: t, max_concurrent_calls: 4, "
                    "handler: {do: defer}}}")}) {
    expect_limit(long_day(lasting), 5 * fills_in_a_day, "quota", "of t");
  }
  for (const std::string& passing :
       {eager + "queues: {t: {max_size: 5GB, default_message_time_to_live: 2h}}",
        std::string("topics: {t: {max_size: 5GB, subscriptions: {s: {auto_delete_on_idle: 2h}}}}"),
        std::string("topics: {t: {max_size: 5GB, subscriptions: {s: {}}}}\ntimeline: [{at: 1h, every: 1h, "
                    "do: delete, entity: t/s}, "
                    "{at: 61m, every: 1h, do: create, subscription: t/s}]"),
        std::string("queues: {t: {}}\nconsumers: {c: {from: t, max_concurrent_calls: 4, handler: "
                    "[{when: sim.number <= 20000, do: dead_letter}]}}")}) {
    expect_limit(long_day(passing), 100, "producer", "p");
  }
}

TEST(Capacity, APileThatLevelsOffKeepsItsRoom) {
  expect_limit(long_day("assumptions: {expiry: eager}\n"
                        "topics: {t: {subscriptions: {a: {}, b: {default_message_time_to_live: 11h}}}}"),
               1024 * 1024 / 4.0 / (35 * 3600), "quota", "of t");
}

TEST(Capacity, DeferredMessagesTakeRoomUntilTheyAreFetched) {
  const auto handled = [](const std::string& entry) {
    return long_day(
        "queues: {t: {}}\ncategories: {k: {active: 500, length: 10}}\n"
        "consumers: {c: {from: t, max_concurrent_calls: 8, handler: [" +
        entry + "]}}");
  };
  const std::vector<std::string> convoys{"--set", "producers.p.categories=k", "--set", "duration=30d"};
  expect_limit(handled("{when: sim.index < 10, wait_for: sim.index = 10}"), 100, "producer", "p", convoys);
  expect_limit(handled("{wait_for: sim.index = 0, timeout: 12h}"), 1024 * 1024 / 4.0 / (12 * 3600), "quota",
               "of t", convoys);
}

TEST(Capacity, ScheduledMessagesTakeRoomAndThenNeedConsumers) {
  const std::string yaml = long_day("queues: {t: {}}\nconsumers: {c: {from: t, processing: 80ms}}");
  expect_limit(yaml, 1 / 0.1, "consumers", "consumer c", {"--set", "producers.p.delay=6h"});
  expect_limit(yaml, 1024 * 1024 / 4.0 / (12 * 3600), "quota", "of t", {"--set", "producers.p.delay=12h"});
}

TEST(Capacity, QUOTA_3_SessionStateFillsAQuotaUnlessItIsCleared) {
  const auto handled = [](const std::string& entries) {
    return long_day(
        "queues: {t: {requires_session: true}}\ncategories: {k: {active: 5, length: 5}}\n"
        "consumers: {c: {from: t, max_concurrent_sessions: 50, session_idle_timeout: 100ms, "
        "handler: [" +
        entries + "]}}");
  };
  const std::vector<std::string> convoys{"--set", "producers.p.categories=k"};
  expect_limit(handled("{session_state: 8KB}"), 5 * 1024 * 1024 / 8.0 / 86400, "quota", "of t", convoys);
  expect_limit(handled("{when: sim.index = 5, session_state: 0B}, {session_state: 8KB}"), 100, "producer",
               "p", convoys);
}

TEST(Capacity, PART_2_APartitionFillsFirstOnlyIfItGetsMore) {
  const std::string yaml = long_day("queues: {t: {enable_partitioning: true}}\n");
  expect_limit(yaml, 1024 * 1024 / 4.0 / 86400, "quota", "of t", {"--set", "producers.p.partition_key=one"});

  const Json rare =
      json_of("capacity",
              yaml +
                  "consumers: {c: {from: t, max_concurrent_calls: 8, "
                  "handler: [{chance: 1%, do: dead_letter}]}}",
              {"--set", "duration=60d", "--set", "producers.p.size=64KB"})["variants"]["default"];
  const double rate = 16 * 1024 * 1024 / 64.0 / 0.01 / (60 * 86400);
  EXPECT_NEAR(rare["rate"].get<double>(), rate, 0.1 * rate);
  EXPECT_THAT(rare["notes"].dump(), HasSubstr("few messages"));
}

TEST(Capacity, WaitsForSessionsToTakeTheirTurns) {
  // A slot changes its session when the lock is no longer renewed, after some six minutes.
  const Json found = json_of("capacity", R"(
duration: 5m
queues: {q: {requires_session: true}}
categories: {o: {count: 100}}
producers: {p: {to: q, categories: o, rate: 1/s}}
consumers: {c: {from: q, processing: 1s}}
)")["variants"]["default"];
  EXPECT_THAT(found["rate"].get<double>(), testing::AllOf(testing::Gt(0.85 * 8), testing::Lt(1.02 * 8)));
  EXPECT_THAT(found["notes"].dump(), HasSubstr("Sessions outnumber the slots"));
}

TEST(Capacity, AVariantThatCompletesNothingCannotWin) {
  const Json found = json_of("capacity", R"(
namespace: {tier: standard}
duration: 2s
variants: {good: {}, slip: {producers.p.properties.kind: Order}, unread: {consumers: {}}, no-id: {topics.t.subscriptions.s.requires_session: true}}
topics: {t: {subscriptions: {s: {rules: {r: "kind = 'order'"}}}}}
producers: {p: {to: t, rate: 5/s, arrivals: even, properties: {kind: order}}}
consumers: {c: {from: t/s, processing: 100ms}}
)");
  EXPECT_EQ(found["winners"], Json::array({"good"}));
  EXPECT_THAT(found["variants"]["slip"]["notes"].dump(), HasSubstr("100 are unrouted"));
  EXPECT_THAT(found["variants"]["no-id"]["notes"].dump(), HasSubstr("100 are dead-lettered"));
}

TEST(Capacity, HasNoLimitWhereNothingTakesTimeAndIgnoresExpect) {
  const Json found =
      json_of("capacity", queue("rate: 5/s", "", "expect: [completed == 1]\n"))["variants"]["default"];
  EXPECT_TRUE(found["rate"].is_null());
  EXPECT_EQ(found["limit"], "none");
}

TEST(Capacity, HoldsACondition) {
  // M/M/1: the mean time in the system is 1 / (100 - rate).
  expect_limit(queue("rate: 5/s", "processing: {exponential: 10ms}"), 50, "condition", "latency_mean",
               {"--while", "latency_mean < 20ms"});
}

TEST(Capacity, IsZeroWhenEverySendIsRefused) {
  expect_limit(queue("rate: 5/s, size: 300KB", "", "namespace: {tier: standard}\n"), 0, "refusal",
               "MessageSizeExceeded");
}

TEST(Capacity, RefusesWhatItCannotScale) {
  const auto refusal = [](const std::string& yaml, const std::vector<std::string>& flags) {
    const ProgramResult result = run_on("capacity", yaml, flags);
    EXPECT_EQ(result.exit_code, 2);
    return result.err;
  };
  EXPECT_THAT(
      refusal("queues: {q: {}}\nproducers: {a: {to: q, count: 5}, b: {to: q, count: 5, rate: 1/s}}\n", {}),
      HasSubstr("'a' has no rate"));
  EXPECT_THAT(refusal(queue("rate: 5/s", ""), {"--while", "latencee < 1s"}), HasSubstr("--while"));
}

TEST(Capacity, SensitivityShowsWhichCostsChangeTheWinner) {
  const Json found = json_of("capacity", R"(
duration: 1s
namespace: {tier: premium, costs: {queue_send: 200us}}
variants: {queue: {}, topic: {producers.p.to: t}}
queues: {q: {}}
topics: {t: {}}
producers: {p: {to: q, rate: 5/s, arrivals: even}}
)",
                             {"--sensitivity"});
  ASSERT_EQ(found["sensitivity"].size(), 4U);
  for (const Json& change : found["sensitivity"]) {
    const double factor = change["factor"];
    const bool is_queue = change["cost"] == "queue_send";
    const double rate = 1e6 / (is_queue ? 200 : 280) / factor;
    EXPECT_NEAR(change["rates"][is_queue ? "queue" : "topic"].get<double>(), rate, 0.02 * rate);
    EXPECT_EQ(change["winner_changes"], is_queue == (factor > 1));
  }
}

TEST(Compare, PairsTheSeeds) {
  const std::string yaml = queue("rate: 50/s", "max_concurrent_calls: 100, processing: {exponential: 100ms}",
                                 "latency: 0\nvariants: {near: {}, far: {latency: 1ms}}\n");
  const Json found = json_of("compare", yaml, {"--replications", "3", "--seed", "7"})["variants"];
  std::vector<double> means;
  for (const char* seed : {"7", "8", "9"}) means.push_back(simulate(yaml, {"--seed", seed})["latency_mean"]);
  const double mean = (means[0] + means[1] + means[2]) / 3;
  const double spread = std::hypot(means[0] - mean, means[1] - mean, means[2] - mean) / std::sqrt(2);
  EXPECT_NEAR(found["near"]["metrics"]["latency_mean"].get<double>(), mean, 1e-12);
  EXPECT_NEAR(found["near"]["half_widths"]["latency_mean"].get<double>(), 4.303 * spread / std::sqrt(3),
              1e-4);
  // Two trips of 1 ms are far less than either variant's margin, and plain once the seeds are paired.
  EXPECT_NEAR(found["far"]["differences"]["latency_mean"]["mean"].get<double>(), 0.002, 1e-4);
  EXPECT_EQ(found["far"]["differences"]["latency_mean"]["significant"], true);
  EXPECT_EQ(found["far"]["differences"]["created"]["significant"], false);
}

TEST(Compare, RecordsFailuresAndUnfinishedRunsOfFiles) {
  const TemporaryFolder folder;
  folder.write("fast.yaml", queue("rate: 50/s", "processing: 1ms", "expect: [completed == created]\n"));
  folder.write("slow.yaml",
               queue("rate: 50/s", "processing: 1s", "drain: 1s\nexpect: [completed == created]\n"));
  const ProgramResult result = run_program({"compare", "fast.yaml", "slow.yaml"}, {.folder = folder.path()});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.out, HasSubstr("slow: 10 of 10 runs were cut off"));
  EXPECT_THAT(result.out, HasSubstr("slow: completed == created fails on 10 of 10 seeds"));
  EXPECT_THAT(result.out, HasSubstr("fast: all hold"));
  EXPECT_THAT(run_on("compare", shipped("convoy")).out, HasSubstr("not significant"));
}

TEST(Compare, BILL_5_AMonthOfWaitingCostsTheSameHoweverShortTheRun) {
  const Json found = json_of("compare", R"(
namespace: {tier: standard, prices: {standard_per_hour: 0, standard_included_millions: 0}}
variants: {short: {duration: 50s}, odd: {duration: 90s}, even: {duration: 10m}}
queues: {plain: {}, convoys: {requires_session: true}, other: {}}
producers: {p: {to: other, count: 1}}
consumers: {a: {from: plain, max_concurrent_calls: 100}, b: {from: convoys, max_concurrent_sessions: 20}}
)")["variants"];
  for (const auto& [name, minutes] : {std::pair("short", 50 / 60.0), {"odd", 1.5}, {"even", 10.0}}) {
    const double millions = (100 + 20 + 1 / minutes) * 730 * 60 / 1e6;  // the waits, and the one send
    EXPECT_NEAR(found[name]["metrics"]["monthly_cost"].get<double>(), millions * 0.8, 0.001) << name;
  }
}

TEST(Compare, BILL_5_WaitsThatMessagesAlwaysEndCostNothing) {
  // Each of 512 calls gets a message after 51 s, within its timeout.
  const Json found = json_of("compare", queue("rate: 10/s, arrivals: even", "max_concurrent_calls: 512",
                                              "namespace: {tier: basic}\n"))["variants"]["default"];
  EXPECT_NEAR(found["metrics"]["monthly_cost"].get<double>(), 30 * 730 * 3600 / 1e6 * 0.05, 1e-6);
}

TEST(Compare, BILL_5_OneBusySessionEndsNoWaitOfTheOtherSlots) {
  const Json found =
      json_of("compare",
              queue("rate: 1/s, arrivals: even, session_id: one", "max_concurrent_sessions: 61",
                    "namespace: {tier: standard, prices: {standard_per_hour: 0, "
                    "standard_included_millions: 0}}\n"),
              {"--set", "queues.q.requires_session=true", "--set", "duration=50s"});
  const double cost = (3 + 60 / 60.0) * 730 * 3600 / 1e6 * 0.8;
  EXPECT_NEAR(found["variants"]["default"]["metrics"]["monthly_cost"].get<double>(), cost, 0.01 * cost);
}

TEST(Compare, BILL_6_BILL_7_PriceAMonthOfTheLoad) {
  const Json found = json_of("compare", queue("rate: 100/s, arrivals: even", "", R"(
variants:
  basic: {namespace: {tier: basic}}
  standard: {namespace: {tier: standard}}
  premium: {namespace: {tier: premium, messaging_units: 2, prices: {premium_per_unit_hour: 1, as_of: May}}}
)"))["variants"];
  const auto metric = [&](const char* tier, const char* name) {
    return found[tier]["metrics"][name].get<double>();
  };
  const double millions = 300 * 730 * 3600 / 1e6;
  EXPECT_NEAR(metric("basic", "monthly_cost"), millions * 0.05, 0.01);
  EXPECT_NEAR(metric("standard", "monthly_cost"), 730 * 0.0135 + 87 * 0.8 + (millions - 100) * 0.5, 0.01);
  EXPECT_NEAR(metric("premium", "monthly_cost"), 2 * 730, 0.01);
  EXPECT_NEAR(metric("standard", "utilisation"), 200 / 1000.0, 1e-9);
  EXPECT_NEAR(metric("premium", "utilisation"), 100 * 229e-6 / 2, 1e-6);
  EXPECT_EQ(found["premium"]["prices"]["as_of"], "May");
}

}  // namespace
}  // namespace brokersim::test
