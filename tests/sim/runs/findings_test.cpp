// Each finding, on a scenario that has the fault and on the same scenario with the finding's remedy.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/sim/runs/small_scenarios.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;
using Words = std::vector<std::string>;

Words flags_for(const Words& settings) {
  Words flags;
  for (const std::string& setting : settings) flags.insert(flags.end(), {"--set", setting});
  return flags;
}

struct Fault {
  std::string name;
  std::string yaml;
  Words findings;
  Words phrases;  ///< in the JSON
  Words fix;
};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }  // NOLINT(*-identifier-naming)

class Findings : public testing::TestWithParam<Fault> {};

TEST_P(Findings, NameTheFaultAndGoWithItsFix) {
  const Fault& fault = GetParam();
  EXPECT_THAT(simulate(fault.yaml).findings, UnorderedElementsAreArray(fault.findings));
  const std::string json = run_on("run", fault.yaml, {"--json", "-"}).out;
  for (const std::string& phrase : fault.phrases) EXPECT_THAT(json, HasSubstr(phrase));
  EXPECT_THAT(simulate(fault.yaml, flags_for(fault.fix)).findings, IsEmpty());
}

std::vector<Fault> faults() {
  const std::string sessions = "requires_session: true";
  const std::string ten = "count: 10, rate: 1/s";
  const std::string convoy = ten + ", session_id: a, max_in_flight: 1";
  const std::string third = "when: 'sim.number = 3'";
  const std::string third_once = "when: 'sim.number = 3 AND sim.attempt = 1'";
  return {
      {"swallowed_retry",
       line("requires_duplicate_detection: true", ten,
            "handler: [{" + third_once + ", do: retry_later, delay: 5s, keep_message_id: true}]"),
       {"swallowed_retry"},
       {"\"lost\": 1\n"},
       {"consumers.c.handler.0.keep_message_id=false"}},
      {"type_mismatch",
       topic("s: {rules: {v2: {correlation: {properties: {version: '2'}}}}}",
             ten + ", properties: {version: 2}"),
       {"unrouted", "rule_never_matched", "nothing_processed"},
       {"\"unrouted\": 10\n", "topics.t.subscriptions.s.rules.v2"},
       {"producers.p.properties.version='2'"}},
      {"like_subscriptions_share_a_finding",
       topic("s: {}, 'x-$i': {for: {i: 30}, rules: {r: $rule}}", "count: 50, rate: 1/s",
             "params: {rule: a = 1}"),
       {"rule_never_matched"},
       {"\"t/x-*\"", "\"entities\": 30"},
       {"params.rule=1 = 1", "consumers.c.from=t/*"}},
      {"buffer_lost",
       line("", "count: 10, rate: 100/s",
            "receive_mode: receive_and_delete, prefetch_count: 20, processing: 1s, handler: [{" + third_once +
                ", do: crash, lasting: 1s}]"),
       {"buffer_lost"},
       {"\"lost\": 8\n", "consumers.c.receive_mode"},
       {"consumers.c.receive_mode=peek_lock"}},
      {"expired",
       line("default_message_time_to_live: 25s", ten, "start: 30s"),
       {"expired"},
       {"\"lost\": 6\n"},
       {"queues.q.default_message_time_to_live=1h"}},
      {"stranded_deferred",
       line("", ten, "handler: [{" + third_once + ", do: defer}]"),
       {"stranded_deferred"},
       {"consumers.c.recover_deferred_every"},
       {"consumers.c.recover_deferred_every=1m"}},
      {"session_closed_over_a_message",
       line(sessions, convoy, "handler: [{when: 'sim.number = 10', do: ignore}]"),
       {"endless_redelivery", "unfinished"},
       {"SESS-14", "p-10"},
       {"consumers.c.handler.0.do=dead_letter"}},
      {"crash_loop",
       line(sessions, convoy, "handler: [{" + third + ", do: crash, lasting: 10s}]"),
       {"endless_redelivery", "unfinished"},
       {"SESS-15", "p-3"},
       {"consumers.c.handler.0={do: dead_letter, lasting: null}"}},
      {"endless_resubmission",
       line("", ten,
            "handler: [{" + third +
                ", do: dead_letter}]}, again: {from: q/$DeadLetterQueue, processing: 10s, handler: [{send: "
                "q}]"),
       {"endless_redelivery", "unfinished"},
       {"sim.attempt < 5"},
       {"consumers.again.handler.0.when=sim.attempt < 5"}},
      {"prefetch_cliff",
       line("", "count: 100, rate: 100/s",
            "processing: 7s, prefetch_count: 8, max_auto_lock_renewal_duration: 0", "drain: 1d"),
       {"prefetch_lock_expiry"},
       {"consumers.c.prefetch_count"},
       {"consumers.c.prefetch_count=7"}},
      {"skipped_in_the_buffer",
       line("", "count: 30, rate: 100/s", "processing: 7s, prefetch_count: 20, skip_expired_locks: true"),
       {"prefetch_lock_expiry"},
       {},
       {"consumers.c.prefetch_count=2"}},
      {"paused_with_a_buffer",
       line("", "count: 10, rate: 100/s",
            "processing: 1s, prefetch_count: 5, handler: [{" + third_once + ", do: pause, lasting: 90s}]"),
       {"prefetch_lock_expiry"},
       {"\"expired_locks\": 5,"},
       {"consumers.c.prefetch_count=0"}},
      {"batch_without_renewal",
       line("", "count: 1, rate: 1/s", "processing: 65s, batch: 10"),
       {"lock_too_short"},
       {"\"expired_locks\": 10,", "consumers.c.batch"},
       {"consumers.c.batch=1"}},
      {"renewal_ends",
       line("", "count: 1, rate: 1/s", "processing: 2m, max_auto_lock_renewal_duration: 0"),
       {"lock_too_short"},
       {"consumers.c.max_auto_lock_renewal_duration"},
       {"consumers.c.max_auto_lock_renewal_duration=5m"}},
      {"hoarding",
       line("lock_duration: 5m", "count: 30, rate: 1000/s",
            "instances: 5, prefetch_count: 100, processing: 5s"),
       {"hoarding"},
       {"\"buffered\": 29,", "\"idle_instances\": 4,"},
       {"consumers.c.prefetch_count=0"}},
      {"rapid_abandon",
       line("", ten, "processing: 50ms, handler: [{when: 'sim.number = 3 AND sim.time < 30', do: abandon}]"),
       {"rapid_abandon"},
       {"\"shortest_life\": 0.5\n"},
       {"consumers.c.handler.0={do: retry_later, delay: 10s}"}},
      {"idle_session_slots",
       line(sessions, "rate: 5/s, categories: job", "max_concurrent_sessions: 40, processing: 100ms",
            "duration: 5m\ncategories: {job: {active: 1, length: 1}}"),
       {"idle_session_slots", "growing_backlog"},
       {"consumers.c.session_idle_timeout"},
       {"consumers.c.session_idle_timeout=1s"}},
      {"starved_sessions",
       line(sessions, "rate: 2/s, categories: busy}, rare: {to: q, count: 1, start: 10s, session_id: quiet",
            "max_concurrent_sessions: 2, processing: 1s, session_idle_timeout: 1s",
            "duration: 3m\ncategories: {busy: {count: 2, pick: round_robin}}"),
       {"starved_sessions"},
       {"Session quiet", "consumers.c.release_session_after"},
       {"consumers.c.release_session_after=5"}},
      {"hot_session",
       line(sessions, "count: 1000, rate: 1000/s, categories: k", "instances: 4, processing: 100ms",
            "categories: {k: {count: 1}}"),
       {"hot_session"},
       {"Session k-1"},
       {"categories.k.count=32"}},
      // 10 KB a second stay, so 1 GB lasts 1,048,576 / 10 s.
      {"orphan_subscription",
       topic("s: {}, orphan: {}", "rate: 10/s", "duration: 10m"),
       {"growing_backlog"},
       {"\"entity\": \"t/orphan\"", "\"full_at\": 1048", "29.1 h"},
       {"topics.t.subscriptions.orphan="}},
      {"overload",
       line("", "rate: 20/s", "processing: 100ms", "duration: 2m"),
       {"growing_backlog"},
       {"consumers.c.instances"},
       {"consumers.c.instances=3"}},
      {"long_timers",
       line("", "rate: 1/s, delay: 365d", "", "duration: 1h"),
       {"growing_backlog", "unfinished", "nothing_processed"},
       {"scheduled messages", "12.1 d"},
       {"producers.p.delay=1m"}},
      {"quota_full",
       topic("s: {}, orphan: {}", "rate: 10/s, size: 250KB", "duration: 10m"),
       {"quota_full"},
       {"\"entity\": \"t/orphan\"", "topics.t.max_size"},
       {"topics.t.subscriptions.orphan="}},
      {"too_many_unsettled",
       line("", "count: 100, rate: 1/s",
            "max_unsettled: 3, handler: [{when: 'sim.number > 10 AND sim.attempt = 1', do: ignore}]"),
       {"stalled_consumer", "growing_backlog"},
       {"\"waiting\": 90,", "consumers.c.max_unsettled"},
       {"consumers.c.handler.0.do=abandon"}},
      {"no_listen_right",
       line("", "rate: 1/s", "rights: [send]", "duration: 1m"),
       {"receive_refused", "growing_backlog", "nothing_processed"},
       {"UnauthorizedAccess", "consumers.c.rights", "Get the consumer to receive"},
       {"consumers.c.rights=[listen]"}},
      {"receive_disabled",
       line("status: receive_disabled", ten, ""),
       {"stalled_consumer", "nothing_processed"},
       {"queues.q.status"},
       {"queues.q.status=active"}},
      {"receive_disabled_later",
       line("", ten, "", "timeline: [{at: 4500ms, do: update, entity: q, status: receive_disabled}]"),
       {"stalled_consumer"},
       {"queues.q.status", "\"waiting\": 5,"},
       {"timeline=[]"}},
      {"entity_deleted",
       topic("s: {}, idle: {auto_delete_on_idle: 5m}", "count: 40, rate: 0.1/s, start: 5s"),
       {"entity_deleted"},
       {"\"lost\": 30\n", "topics.t.subscriptions.idle.auto_delete_on_idle"},
       {"consumers.c.from=t/*"}},
      {"rule_error",
       topic("s: {}, x: {rules: {r: 'k / 0 = 1'}, dead_lettering_on_filter_evaluation_exceptions: false}",
             ten + ", properties: {k: 1}"),
       {"rule_error"},
       {"\"lost\": 10\n"},
       {"topics.t.subscriptions.x.rules.r=k = 1"}},
      {"busy_units",
       line("", "rate: 4600/s", "max_concurrent_calls: 1000", "duration: 20s\nnamespace: {tier: premium}"),
       {"growing_backlog"},
       {"raise namespace.messaging_units"},
       {"namespace.messaging_units=2"}},
      {"busy_cores",
       line("", "rate: 30/s", "host: h, cpu: 100ms, max_concurrent_calls: 16",
            "duration: 1m\nplatform: {links: {w: {bandwidth: 1Gbps, latency: 0}}, hosts: {h: {link: w, "
            "cores: 2}}}"),
       {"growing_backlog"},
       {"cores of its host"},
       {"platform.hosts.h.cores=4"}},
      {"locked_and_ignored",
       line("", "rate: 1/s", "handler: [{when: 'sim.time < 200', do: ignore}]", "duration: 2m"),
       {"growing_backlog"},
       {"leave unsettled", "queues.q.lock_duration"},
       {"consumers.c.handler.0.do=complete"}},
      {"one_send_at_a_time",
       line("", "rate: 20/s, max_in_flight: 1, latency: 50ms", "", "duration: 2m"),
       {"growing_backlog"},
       {"producers.p.max_in_flight", "\"unsent\""},
       {"producers.p.max_in_flight=4"}},
      {"thin_link",
       line("", "rate: 200/s, host: h", "",
            "duration: 30s\nplatform: {links: {w: {bandwidth: 1Mbps, latency: 1ms}}, hosts: {h: {link: w}}}"),
       {"growing_backlog"},
       {"bandwidth", "\"unsent\""},
       {"platform.links.w.bandwidth=10Mbps"}},
      {"endless_wait",
       line("", ten + ", categories: k", "handler: [{wait_for: 'sim.index = 99'}]",
            "categories: {k: {count: 1}}"),
       {"stranded_deferred", "nothing_processed"},
       {"If a wait_for holds them, give it a timeout"},
       {"consumers.c.handler=[{do: complete}]"}},
      {"failing_send",
       line("}, r: {status: send_disabled", ten, "handler: [{send: r}]"),
       {"rapid_abandon", "nothing_processed"},
       {"\"failed_sends\": 100\n", "MessagingEntityDisabled", "queues.r.status"},
       {"queues.r.status=active"}},
      {"management_calls",
       line("", "rate: 10/s", "",
            "duration: 30s\nnamespace: {tier: standard}\ntimeline: [{at: 5s, every: 1s, until: 15s, do: "
            "manage, entity: q, count: 150}]"),
       {"throttling"},
       {"Make fewer management calls"},
       {"timeline=[]"}},
      {"filters",
       topic("s: {rules: {'r-$i': {for: {i: 100}, sql: 'sim_a IS NULL'}}}", "count: 15, rate: 100/s",
             "namespace: {tier: standard}"),
       {"throttling"},
       {"Evaluate fewer rules", "throttled.send"},
       {"topics.t.subscriptions.s.rules="}},
      {"forward_without_session",
       line(sessions + "}, source: {forward_to: q", ten + ", session_id: a}, other: {to: source, count: 2",
            "", ""),
       {
           "forwarding_failed",
       },
       {"\"Session ID is null\": 2", "\"entity\": \"source\""},
       {"producers.other="}},
      {"default_rule_leak",
       topic("s: {}", "count: 100, rate: 10/s, properties: {a: {expression: sim.number % 2}}",
             "timeline: [{at: 2950ms, do: add_rule, entity: t/s, rule: mine, sql: 'a = 1'}, {at: 2950ms, do: "
             "remove_rule, entity: t/s, rule: $Default}]"),
       {"default_rule_leak", "unrouted"},
       {"\"admitted\": 30,"},
       {"timeline=[]", "topics.t.subscriptions.s.rules={mine: 'a = 1'}", "producers.p.properties.a=1"}},
      {"race",
       line("", convoy, "max_concurrent_calls: 2, handler: [{" + third + ", processing: 5s}]"),
       {"order_broken"},
       {"\"concurrency\": 1\n", "queues.q.requires_session"},
       {"queues.q.requires_session=true", "consumers.c.max_concurrent_calls="}},
      {"abandon_behind_a_buffer",
       line(sessions, convoy,
            "prefetch_count: 2, processing: 3s, handler: [{" + third_once + ", do: abandon}]"),
       {"order_broken"},
       {"consumers.c.prefetch_count"},
       {"consumers.c.prefetch_count=0"}},
      {"lucky_calls",
       line("", convoy, "instances: 2"),
       {"order_not_guaranteed"},
       {"2 calls compete"},
       {"queues.q.requires_session=true"}},
      {"lucky_topic",
       topic("s: {}", convoy),
       {"order_not_guaranteed"},
       {"topics.t.support_ordering"},
       {"topics.t.support_ordering=true"}},
      {"lucky_forward",
       line("}, source: {forward_to: q", "count: 1, rate: 1/s}, other: {to: source, " + convoy, ""),
       {"order_not_guaranteed"},
       {"source forwards to q"},
       {"producers.other.to=q"}},
      {"lucky_partitions",
       line("enable_partitioning: true", ten + ", categories: k, session_id: false", "",
            "categories: {k: {count: 1}}"),
       {"order_not_guaranteed"},
       {"PART-6"},
       {"producers.p.partition_key=a"}},
      {"lucky_sends",
       line("", ten + ", session_id: a, latency: 3s", ""),
       {"order_not_guaranteed"},
       {"producers.p.max_in_flight"},
       {"producers.p.max_in_flight=1"}},
      {"unfinished",
       line("", ten, "processing: 10s", "drain: 30s"),
       {"unfinished"},
       {"raise drain"},
       {"drain=1h"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Each, Findings, testing::ValuesIn(faults()), testing::PrintToStringParamName());

TEST(NoFindings, InHealthyScenarios) {
  for (const std::string name :
       {"sequential-convoy", "ledger-unbundling", "payment-before-order", "delayed-retry", "convoy"})
    EXPECT_THAT(simulate(read_file(source_path("scenarios/" + name + ".yaml"))).findings, IsEmpty()) << name;
}

TEST(NoFindings, ForABurstThatDrains) {
  EXPECT_THAT(simulate(line("", "count: 2000, rate: 100/s", "processing: 100ms", "duration: 10m")).findings,
              IsEmpty());
}

TEST(NoFindings, ForASawTooth) {
  for (const std::string batch : {"50", "70", "100"}) {
    EXPECT_THAT(
        simulate(line("", "rate: 1/s, batch: " + batch, "processing: 900ms", "duration: 10m")).findings,
        IsEmpty())
        << batch;
  }
}

TEST(TrueCause, NoBacklogGrowsFasterThanTheLoad) {
  const std::string json =
      run_on("run", line("", "rate: 600/s", "", "duration: 1m\nnamespace: {tier: standard}"), {"--json", "-"})
          .out;
  const std::string key = "\"growth_per_second\": ";
  ASSERT_THAT(json, HasSubstr(key));
  EXPECT_LE(std::stod(json.substr(json.find(key) + key.size())), 600);
}

TEST(NoFindings, ForABusyQueueThatKeepsUp) {
  const std::string yaml = line("", "rate: 95/s", "processing: {exponential: 10ms}", "duration: 2m");
  for (int seed = 1; seed <= 20; ++seed) {
    EXPECT_THAT(
        simulate(yaml, {"--seed", std::to_string(seed), "--set", "producers.p.arrivals=poisson"}).findings,
        IsEmpty())
        << seed;
  }
}

TEST(NoFindings, WhereTheRuleThatReplacesDefaultAdmitsAsMuch) {
  const auto findings = [](const std::string& at) {
    return simulate(topic("s: {}", "count: 100, rate: 10/s, properties: {a: 1}",
                          "timeline: [{at: " + at +
                              ", do: add_rule, entity: t/s, rule: mine, sql: 'a = 1'}, {at: " + at +
                              ", do: remove_rule, entity: t/s, rule: $Default}]"))
        .findings;
  };
  EXPECT_THAT(findings("2950ms"), IsEmpty());
  EXPECT_THAT(findings("9750ms"), testing::ElementsAre("default_rule_leak"));  // two messages prove nothing
}

TEST(NoFindings, ButLossesInAScript) {
  const std::string yaml = "queues: {q: {}}\ntopics: {t: {}}\nscript: [{send: q}, {send: t}]";
  EXPECT_THAT(simulate(yaml).findings, testing::ElementsAre("unrouted"));
}

TEST(TrueCause, OfAQueueFullOfSessionState) {
  EXPECT_THAT(run_on("run", incident("32"), {"--json", "-"}).out, HasSubstr("100%: session state"));
}

TEST(NoFindings, ForTheRulesOfADeletedSubscription) {
  EXPECT_THAT(simulate(incident("31"), {"--variant", "fixed"}).findings, IsEmpty());
}

}  // namespace
}  // namespace brokersim::test
