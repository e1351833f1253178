// The SDK's behaviour, throttling and billing, in whole runs.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Lt;

Simulated consume(const std::string& queue, const std::string& producer, const std::string& consumer,
                  const std::string& more = "") {
  return simulate_with_history(fmt::format(
      "queues: {{q: {{{}}}, out: {{}}}}\ncategories: {{k: {{count: 1}}, many: {{count: 1000, pick: "
      "round_robin}}}}\n"
      "producers: {{p: {{to: q, {}}}}}\nconsumers: {{c: {{from: q, {}}}}}\nexpect: [unfinished >= 0]\n{}",
      queue, producer, consumer, more));
}

auto between(double low, double high) { return AllOf(Ge(low), Lt(high)); }

TEST(Processor, CLI_1_CLI_2_OneCallReceivesHandlesAndSettlesInTurn) {
  const Simulated run = consume("", "count: 3", "processing: 1s", "latency: 125ms");
  EXPECT_THAT(run.times("handler_started"), ElementsAre(0.25, 1.75, 3.25));
  EXPECT_THAT(run.times("completed"), ElementsAre(1.375, 2.875, 4.375));
}

TEST(Processor, CLI_3_AHandlerWhoseSendFailsAbandons) {
  const Simulated run = consume("max_delivery_count: 2", "count: 1", "handler: [{send: out}]",
                                "timeline: [{at: 0, do: update, entity: out, status: disabled}]");
  EXPECT_EQ(run["send_failed.MessagingEntityDisabled"], 2);
  EXPECT_EQ(run["dead_lettered.MaxDeliveryCountExceeded"], 1);
}

TEST(Processor, CLI_4_CLI_5_RenewsWithTenSecondsLeftUntilTheCap) {
  const Simulated run = consume("max_delivery_count: 1", "count: 1", "processing: 10m");
  EXPECT_THAT(run.times("lock_renewed"), ElementsAre(50, 100, 150, 200, 250));
  EXPECT_THAT(run.times("lock_expired"), ElementsAre(310));
  EXPECT_THAT(consume("lock_duration: 8s", "count: 1", "processing: 10s").times("lock_renewed"),
              ElementsAre(4, 8));
}

TEST(Processor, CLI_6_AHandlerGoesOnWithoutItsLock) {
  const Simulated run =
      consume("max_delivery_count: 2", "count: 1, categories: k",
              "processing: 90s, max_concurrent_calls: 2, max_auto_lock_renewal_duration: 0");
  EXPECT_THAT(run.times("handler_started"), ElementsAre(0, 60));
  EXPECT_EQ(run["overlaps"], 1);
  EXPECT_EQ(run["reprocessed"], 1);
  EXPECT_EQ(run["lock_lost"], 2);
}

TEST(Processor, CLI_7_CLI_8_BufferedLocksRunOutAndAreHandedOverAllTheSame) {
  const Simulated run =
      consume("", "count: 2, categories: k", "processing: 70s, prefetch_count: 1, stop: 100s");
  EXPECT_EQ(run.times("lock_expired").front(), 60);
  EXPECT_EQ(indices(run), "12");
  EXPECT_EQ(run["lock_lost"], 1);
}

TEST(Processor, CLI_9_ACrashLosesTheBufferUnderReceiveAndDelete) {
  const Simulated run =
      consume("", "count: 20", "processing: 1s, prefetch_count: 5, receive_mode: receive_and_delete",
              "timeline: [{at: 500ms, do: crash, consumer: c, lasting: 1s}]");
  EXPECT_EQ(run["lost.receive_and_delete"], 5 + 1);
}

TEST(Processor, CLI_10_AnAbandonedMessageReturnsBehindTheBuffer) {
  const auto order = [](const std::string& prefetch) {
    return indices(simulate_with_history(
        read_file(source_path("scenarios/prefetch-order.yaml")),
        {"--set", "consumers.worker.prefetch_count=" + prefetch, "--set", "expect=[]"}));
  };
  EXPECT_EQ(order("0"), "1111123");
  EXPECT_EQ(order("1"), "1213111");
  EXPECT_EQ(order("2"), "1231111");
}

TEST(Processor, CLI_11_CLI_21_ABatchWaits20msForMoreAndRenewsNothing) {
  const Simulated run =
      consume("max_delivery_count: 1", "count: 3, rate: 80/s, arrivals: even", "batch: 10, processing: 61s");
  EXPECT_THAT(run.times("handler_started"), ElementsAre(0.02, 0.02, 61.04));
  EXPECT_EQ(run["lock_lost"], 3);
}

TEST(Processor, ABatchTakesAsLongAsItsSlowestMessageWhereverThatStands) {
  for (const int odd_one : {1, 2, 3}) {
    for (const auto& [own, batch] : {std::pair("1s", 3.0), std::pair("7s", 7.0)}) {
      const std::string consumer = fmt::format(
          "start: 1s, batch: 3, processing: 3s, handler: [{{when: sim.number = {}, processing: {}}}]",
          odd_one, own);
      EXPECT_EQ(consume("", "count: 3", consumer)["latency_max"], 1 + batch) << consumer;
    }
  }
}

TEST(SessionProcessor, CLI_12_CLI_13_EightSlotsEachWaitAMinute) {
  const Simulated run = consume("requires_session: true", "count: 20, categories: many", "processing: 0");
  const std::vector<double> starts = run.times("handler_started");
  EXPECT_EQ(std::ranges::count(starts, 0), 8);
  EXPECT_EQ(std::ranges::count(starts, 60), 8);
  EXPECT_EQ(std::ranges::count(starts, 120), 4);
  EXPECT_GT(consume("requires_session: true", "count: 50, categories: k",
                    "max_concurrent_calls_per_session: 2, processing: {exponential: 1s}")
                ["ordering_violations.concurrency"],
            0);
}

TEST(SessionProcessor, CLI_14_CLI_15_ABusySessionLosesItsLockAndIsAcceptedAgain) {
  const Simulated run = consume("requires_session: true", "count: 100, categories: k", "processing: 4s");
  EXPECT_THAT(run.times("session_lost"), ElementsAre(310));
  EXPECT_EQ(run["completed"], 100);
  EXPECT_EQ(run["reprocessed"], 1);
  EXPECT_EQ(run["ordering_violations"], 0);
}

TEST(SessionProcessor, ReleasingASessionLetsTheOldestGoNext) {
  const Simulated run = simulate_with_history(R"(
queues: {q: {requires_session: true}}
categories: {k: {count: 2, pick: round_robin}}
producers: {p: {to: q, categories: k, count: 8}}
consumers: {c: {from: q, start: 1s, max_concurrent_sessions: 1, release_session_after: 2, processing: 1s}}
)");
  EXPECT_THAT(run.column("handler_started", "category"),
              ElementsAre("k-1", "k-1", "k-2", "k-2", "k-1", "k-1", "k-2", "k-2"));
}

TEST(Retries, CLI_16_CLI_17_CLI_19_DelaysDoubleOrStayFixed) {
  const auto sends = [](const std::string& retry) {
    return consume("", "count: 1, lost_acknowledgements: 1, retry: {" + retry + "}", "");
  };
  const Simulated run = sends("");
  EXPECT_THAT(run.times("sent"),
              ElementsAre(0, between(61.6, 61.664), between(124.8, 124.928), between(191.2, 191.392)));
  EXPECT_EQ(run["send_failed.ServiceTimeout"], 1);
  EXPECT_EQ(run["completed"], 4);  // SEND-1
  EXPECT_THAT(sends("mode: fixed, delay: 30s, max_retries: 1").times("sent"),
              ElementsAre(0, between(90, 92.4)));
  EXPECT_THAT(sends("delay: 0").times("sent"), ElementsAre(0));
}

Simulated on_standard(const std::string& rest) {
  return simulate_with_history("namespace: {tier: standard}\n" + rest);
}

TEST(Throttling, THR_1_THR_6_CLI_18_TheThousandAndFirstSendWaitsOutTheBusyState) {
  const Simulated run = on_standard("queues: {q: {}}\nproducers: {p: {to: q, count: 1001}}");
  EXPECT_EQ(run["throttled"], 1);
  EXPECT_EQ(run["enqueued"], 1001);
  EXPECT_THAT(run.times("sent").back(), between(11.6, 11.664));
}

TEST(Throttling, THR_2_THR_3_ASendCostsOneAndEachRuleAnother) {
  const auto sent_at_once = [](const std::string& rest) {
    return std::ranges::count(on_standard("producers: {p: {to: t, count: 300}}\n" + rest).times("sent"), 0);
  };
  EXPECT_EQ(sent_at_once("topics: {t: {subscriptions: {a: {}, b: {rules: {x: n = 1, y: n = 2}}}}}"),
            1000 / 4);
  EXPECT_EQ(sent_at_once("queues: {t: {}}\ntimeline: [{at: 0, do: manage, count: 90}]"), 1000 - 90 * 10);
}

TEST(Throttling, THR_4_ForwardsWaitForCredits) {
  const Simulated run = on_standard(
      "queues: {a: {forward_to: b}, b: {}}\nproducers: {p: {to: a, count: 200, batch: 200, size: 100B}}\n"
      "timeline: [{at: 0, do: manage, count: 70}]");
  EXPECT_EQ(std::ranges::count(run.times("forwarded"), 0), 100);
  EXPECT_EQ(std::ranges::count(run.times("forwarded"), 1), 100);
}

TEST(Throttling, THR_5_DebtCarriesOver) {
  const Simulated run = on_standard(R"(
queues: {q: {}}
producers:
  burst: {to: q, count: 2500, batch: 2500, size: 10B}
  probe: {to: q, start: 500ms, rate: 1/s, arrivals: even, count: 1, retry: {max_retries: 0}}
  second: {to: q, start: 1500ms, count: 1, retry: {max_retries: 0}}
  third: {to: q, start: 2500ms, count: 1, retry: {max_retries: 0}}
)");
  EXPECT_THAT(run.times("throttled"), ElementsAre(0.5, 1.5));
}

TEST(Throttling, THR_8_AQueueTakes5000ConcurrentReceives) {
  const auto throttled = [](const std::string& instances) {
    return on_standard(
        "duration: 1s\nqueues: {q: {}}\nconsumers: {c: {from: q, max_concurrent_calls: 100, instances: " +
        instances + "}}")["throttled"];
  };
  EXPECT_EQ(throttled("50"), 0);
  EXPECT_EQ(throttled("51"), 1);
}

TEST(Billing, BILL_1_BILL_2_BILL_3_BILL_4_BILL_5_EachOperationCounts) {
  const Simulated run = simulate(R"(
duration: 150s
topics: {t: {subscriptions: {s-$i: {for: {i: 3}}}}}
producers: {p: {to: t, count: 1, size: 96KB}}
consumers: {c: {from: t/*, processing: 55s}}
)");
  EXPECT_EQ(run["billed_operations.send"], 2);
  EXPECT_EQ(run["billed_operations.receive"], 3 * (2 + 1));  // and an empty receive at 115 s
  EXPECT_EQ(run["billed_operations.settle"], 3);
  EXPECT_EQ(run["billed_operations.other"], 3);  // a renewal at 50 s
}

TEST(Handlers, WaitingForThePredecessorRestoresOrder) {
  const std::string jitter = R"(
latency: {uniform: [0, 300ms]}
queues: {plain: {}, sessions: {requires_session: true}}
topics: {t: {subscriptions: {odd: {rules: {r: "n % 2 = 1"}}, rest: {}}}}
categories: {k: {count: 5}}
params: {to: plain, from: plain}
producers: {p: {to: $to, categories: k, rate: 20/s, count: 500, properties: {n: {uniform: [1, 2]}}}}
consumers: {c: {from: $from, instances: 12, processing: {exponential: 20ms}, handler: [{wait_for: predecessor}]}}
)";
  EXPECT_GT(simulate(jitter, {"--set", "consumers.c.handler=[]"})["ordering_violations"], 20);
  const std::vector<std::vector<std::string>> forms{
      {},
      {"--set", "to=t", "--set", "from=t/odd"},
      {"--set", "to=sessions", "--set", "from=sessions", "--set", "consumers.c.release_session_after=1"}};
  for (const auto& flags : forms) {
    const Simulated run = simulate(jitter, flags);
    EXPECT_EQ(run["ordering_violations"] + run["gaps"] + run["deferred"] + run["unfinished"], 0);
    EXPECT_GT(run["deferrals"], 0);
    EXPECT_GT(run["completed"], 200);
  }
}

TEST(Handlers, ATimeoutGivesUpOnADeadLetteredPredecessor) {
  const auto run = [](const std::string& timeout) {
    return consume(
        "", "count: 4, categories: k",
        "handler: [{when: sim.index = 2, do: dead_letter}, {wait_for: predecessor" + timeout + "}]");
  };
  EXPECT_EQ(run("")["deferred"], 2);
  EXPECT_THAT(run(", timeout: 30s").times("completed"), ElementsAre(0, 30, 30));
}

TEST(Handlers, ForgottenDeferredMessagesAreFoundByPeeking) {
  for (const std::string queue : {"", "requires_session: true"}) {
    const Simulated run =
        consume(queue, "count: 600, categories: k",
                "recover_deferred_every: 10m, handler: [{when: sim.attempt = 1, do: defer}]");
    EXPECT_EQ(run["completed"], 600);
    EXPECT_THAT(run.times("completed"), Each(600));
  }
}

TEST(Handlers, AReminderThatOvertakesItsDeferralStillFetches) {
  for (const char* queue : {"", "requires_session: true"}) {
    const std::string calls = *queue == 0 ? "max_concurrent_calls" : "max_concurrent_calls_per_session";
    const Simulated run =
        consume(queue, "count: 200, rate: 1/s, categories: many",
                calls + ": 4, handler: [{when: sim.attempt < 3, do: defer, fetch_after: 0}]",
                "latency: {exponential: 50ms}");
    EXPECT_EQ(run["deferred"], 0) << queue;
    EXPECT_EQ(run["handler_runs"], 3 * 200) << queue;
  }
}

TEST(Handlers, RetryLaterSchedulesACopyThatStandsForTheMessage) {
  const Simulated run =
      consume("", "count: 2, categories: k",
              "handler: [{when: sim.index = 1 AND sim.attempt < 3, do: retry_later, delay: 1m}]");
  EXPECT_THAT(run.times("handler_started"), ElementsAre(0, 0, 60, 120));
  EXPECT_EQ(run["latency_max"], 120);
  EXPECT_EQ(run["ordering_violations.schedule"], 1);
  EXPECT_EQ(run["gaps"] + run["lost"], 0);
}

TEST(Handlers, ARetrysNewIdIsNeverADuplicate) {
  const Simulated run = simulate(R"(
topics:
  t: {requires_duplicate_detection: true, subscriptions: {a: {}, b: {}}}
producers: {p: {to: t, count: 3}}
consumers: {c: {from: t/*, handler: [{when: sim.attempt < 3, do: retry_later, delay: 1s}]}}
)");
  EXPECT_EQ(run["duplicates_dropped"], 0);
  EXPECT_EQ(run["handler_runs"], 2 * 3 * 3);
}

TEST(Handlers, APauseAbandonsAndStopsReceiving) {
  const Simulated run =
      consume("", "count: 2, categories: k", "handler: [{when: sim.time < 45, do: pause, lasting: 30s}]");
  EXPECT_THAT(run.times("handler_started"), ElementsAre(0, 30, 60, 60));
  EXPECT_EQ(indices(run), "1112");
}

TEST(Handlers, ATransactionSendsNothingOnceTheLockHasGone) {
  const auto sent_on = [](const std::string& transaction) {
    const Simulated run =
        consume("", "count: 1",
                "max_auto_lock_renewal_duration: 0, handler: [{when: sim.attempt = 1, processing: 61s, "
                "send: &s {to: out, transaction: " +
                    transaction + "}}, {send: *s}]");
    return run["active"];
  };
  EXPECT_EQ(sent_on("false"), 2);
  EXPECT_EQ(sent_on("true"), 1);
}

TEST(Handlers, ATransactionThatNeverReachesTheBrokerCountsItsSendsAsFailed) {
  const Simulated run =
      consume("", "count: 1", "processing: 1s, handler: [{send: {to: out, transaction: true}}]",
              "timeline: [{at: 500ms, do: disconnect, consumer: c, lasting: 1s}]");
  EXPECT_EQ(run["send_failed.ServiceCommunicationProblem"], 1);
  EXPECT_EQ(run["active"], 1);  // from the second delivery
}

TEST(Handlers, ResubmittedDeadLettersKeepCountingAttempts) {
  const Simulated run = simulate(R"(
queues: {q: {max_delivery_count: 2}}
producers: {p: {to: q, count: 1}}
consumers:
  main: {from: q, processing: 1s, handler: [{when: sim.attempt < 7, do: abandon}]}
  again: {from: q/$DeadLetterQueue, handler: [{send: q}]}
)");
  EXPECT_EQ(run["handler_runs"], 7);  // two of the main consumer and one resubmission, twice over
  EXPECT_EQ(run["dead_lettered"], 2);
  EXPECT_EQ(run["latency_max"], 5);
}

TEST(Faults, ScalingAndAddedLatencyLastAsLongAsTheySay) {
  const Simulated run = consume("", "count: 6", "processing: 10s",
                                "timeline: [{at: 5s, do: scale, consumer: c, instances: 3}, "
                                "{at: 12s, do: scale, consumer: c, instances: 1}]");
  EXPECT_THAT(run.times("handler_started"), ElementsAre(0, 5, 5, 10, 20, 30));
  EXPECT_THAT(consume("", "count: 3, rate: 6/m, arrivals: even", "",
                      "timeline: [{at: 5s, do: add_latency, producer: p, latency: 2s, lasting: 10s}]")
                  .times("sent"),
              ElementsAre(0, 12, 20));
}

const std::string chaos = R"(
duration: 2m
latency: {exponential: 20ms}
params: {sessions: true}
queues: {q: {requires_session: $sessions, lock_duration: 5s}}
categories: {k: {active: 6, length: {uniform: [2, 10]}}}
producers: {p: {to: q, categories: k, rate: 4/s, max_in_flight: 1}}
consumers:
  c: {from: q, instances: 3, max_concurrent_calls: 2, max_concurrent_sessions: 2, session_idle_timeout: 500ms, processing: {exponential: 500ms}}
timeline:
  - {every: {exponential: 15s}, until: 90s, do: crash, consumer: c, instance: random, lasting: 3s}
  - {every: {exponential: 30s}, until: 90s, do: hang, consumer: c, instance: random, lasting: 8s}
  - {every: {exponential: 10s}, until: 90s, do: disconnect, lasting: 1s}
  - {every: {exponential: 15s}, until: 90s, do: drop_locks}
)";

// A run whose account does not balance fails too.
TEST(Faults, AThousandSeedsLoseNothingAndSessionsKeepOrder) {
  const std::string settled = "expect: [lost == 0, active == 0, lock_lost > 0, gaps <= dead_lettered";
  const ProgramResult sessions =
      run_on("test", chaos + settled + ", ordering_violations == 0]", {"--seeds", "1000"});
  EXPECT_EQ(sessions.exit_code, 0) << sessions.out;
  const ProgramResult plain =
      run_on("test", chaos + settled + "]",
             {"--seeds", "200", "--set", "sessions=false", "--set", "consumers.c.prefetch_count=2"});
  EXPECT_EQ(plain.exit_code, 0) << plain.out;
}

}  // namespace
}  // namespace brokersim::test
