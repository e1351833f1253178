// The keys of a scenario: what they give, what is refused, and how they print.

#include "sim/scenario/keys.hpp"
#include "tests/sim/scenario/loading.hpp"
#include "tests/support/files.hpp"

namespace brokersim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::StartsWith;

const std::string topology = R"(queues:
  work: {}
  convoy: {requires_session: true}
  relay: {forward_to: WORK, forward_dead_lettered_messages_to: work}
  keyed: {enable_partitioning: true, requires_duplicate_detection: true}
topics: {news: {subscriptions: {all: {}, Audit: {}, onward: {forward_to: work}}}}
categories: {order: {count: 5}}
)";

std::string with_producer(const std::string& keys) { return topology + "producers: {p: {" + keys + "}}\n"; }
std::string with_consumer(const std::string& keys) { return topology + "consumers: {c: {" + keys + "}}\n"; }
std::string with_entry(const std::string& keys) {
  return with_consumer("from: work, handler: [{" + keys + "}]");
}

Distribution processing(const std::string& text) {
  return load(with_consumer("from: work, processing: " + text)).consumers.at(0).processing;
}

const std::string everything = R"(
description: "Costs $$5: 'all' of it"
seed: 7
duration: PT1M
warmup: 5s
drain: never
latency: 2ms
namespace: {tier: premium, messaging_units: 2, costs: {copy: 1ms, units_per_entity: 1.5}}
assumptions: {expiry: eager, max_hops: 3, topic_reordering: 50ms}
topics:
  news:
    support_ordering: true
    subscriptions:
      none: {rules: {}}
      some:
        rules:
          big: n > 5
          eu: {correlation: {subject: 007, properties: {v: "2", w: 2}}, action: SET x = @y, action_parameters: {"@y": 1}}
queues:
  work: {lock_duration: "00:00:30", max_size: 2GB, status: send_disabled}
categories:
  order: {active: 3, length: {uniform: [2, 8]}, pick: zipf, skew: 0.5}
producers:
  shop:
    to: NEWS
    categories: order
    stages: [{duration: 10s, rate: 6/m}]
    bundle: 10
    lost_acknowledgements: 5%
    retry: {mode: fixed}
    rights: {News: [send, listen]}
    session_id: false
    subject: 12
    properties: {a: 1, b: "1", c: 1.5, d: true, e: no, f: {one_of: {"1": 3, 1.0: 1}}, g: {expression: a + 1}, h: null}
consumers:
  reader:
    from: news/Subscriptions/SOME
    rights: [listen]
    handler:
      - {when: a = 2, chance: 10%, do: dead_letter, reason: Bad}
      - {when: a = 3, wait_for: predecessor, timeout: 1m, send: Work}
      - send: [{to: work, unbundle: true, transaction: true, delay: 1s, set: SET z = 1}, news]
expect:
  - dead_lettered.Bad(news/some) == 0
  - ordering_violations == 0
)";

TEST(Scenario, KeysReachTheirMembers) {
  const Scenario scenario = load(everything);
  EXPECT_EQ(scenario.description, "Costs $5: 'all' of it");
  EXPECT_EQ(scenario.service_bus.seed, Seed{7});
  EXPECT_EQ(scenario.duration, 1min);
  EXPECT_EQ(scenario.drain, forever);
  EXPECT_EQ(scenario.service_bus.tier, Tier::premium);
  EXPECT_EQ(scenario.service_bus.assumptions.max_hops, 3);
  EXPECT_EQ(scenario.costs.copy, 1ms);
  EXPECT_EQ(scenario.costs.settle, Costs{}.settle);
  ASSERT_THAT(paths(scenario), ElementsAre("work", "news", "news/none", "news/some"));
  EXPECT_EQ(scenario.entities[0].options.lock_duration, 30s);
  EXPECT_THAT(scenario.entities[2].rules, IsEmpty());
  const RuleOptions& rule = scenario.entities[3].rules.at(1);
  EXPECT_EQ(rule.name, "eu");
  EXPECT_EQ(rule.correlation.properties.text(Header::subject), "007");
  EXPECT_EQ(*rule.correlation.properties.find("w"), Value(std::int64_t{2}));
  EXPECT_EQ(rule.action_parameters.at(0).first, "y");
  EXPECT_TRUE(shape<Distribution::Uniform>(*scenario.families.at(0).length).whole);

  const ProducerSpec& shop = scenario.producers.at(0);
  EXPECT_EQ(shop.to, "news");
  EXPECT_DOUBLE_EQ(shop.stages.at(0).rate.per_second, 0.1);
  EXPECT_DOUBLE_EQ(shop.lost_acknowledgements, 0.05);
  EXPECT_EQ(shop.retry.mode, RetryMode::fixed);
  EXPECT_EQ(shop.rights.grants.at(1).entity, "news");
  EXPECT_EQ(std::get<Value>(shop.fields.session_id->source), Value(false));

  const ConsumerSpec& reader = scenario.consumers.at(0);
  EXPECT_THAT(reader.sources, ElementsAre("news/some"));
  EXPECT_DOUBLE_EQ(reader.handler.at(0).chance, 0.1);
  EXPECT_FALSE(reader.handler.at(1).wait_for->match);
  EXPECT_EQ(reader.handler.at(1).send.at(0).to, "work");
  EXPECT_TRUE(reader.handler.at(2).send.at(0).unbundle);
  EXPECT_EQ(scenario.expectations.size(), 2);
}

TEST(Scenario, PropertiesAreTypedAsInYamlAndStaySoWhenPrinted) {
  for (const std::string& text : {everything, ScenarioFile::from_text(everything, "s.yaml").print()}) {
    const auto properties = load(text).producers.at(0).fields.properties;
    const auto constant = [&](std::size_t i) { return std::get<Value>(properties.at(i).second.source); };
    EXPECT_EQ(constant(0), Value(std::int64_t{1}));
    EXPECT_EQ(constant(1), Value("1"));
    EXPECT_EQ(constant(2), Value(1.5));
    EXPECT_EQ(constant(3), Value(true));
    EXPECT_EQ(constant(4), Value("no"));
    const auto choice = std::get<ValueSource::OneOf>(properties.at(5).second.source);
    EXPECT_THAT(choice.values, ElementsAre(Value("1"), Value(1.0)));
    EXPECT_THAT(choice.weights, ElementsAre(3, 1));
    EXPECT_TRUE(std::holds_alternative<Formula>(properties.at(6).second.source));
    EXPECT_EQ(constant(7), Value());
    EXPECT_EQ(constant(8), Value("12"));
  }
}

TEST(Scenario, Distributions) {
  EXPECT_EQ(shape<Distribution::Exponential>(processing("{exponential: 2ms}")).mean, 2e6);
  EXPECT_FALSE(shape<Distribution::Uniform>(processing("{uniform: [0, 1s]}")).whole);
  EXPECT_EQ(shape<Distribution::Normal>(processing("{normal: {stddev: 1s, mean: 2s}}")).mean, 2e9);
  EXPECT_EQ(shape<Distribution::Lognormal>(processing("{lognormal: {median: 1s, p99: 2s}}")).p99, 2e9);
  EXPECT_EQ(shape<Distribution::Pareto>(processing("{pareto: {min: 1s, shape: 2.5}}")).shape, 2.5);
  EXPECT_THAT(shape<Distribution::OneOf>(processing("{one_of: [1s, 2s]}")).weights, ElementsAre(1, 1));
  EXPECT_EQ(shape<Distribution::Computed>(processing("{expression: n * 2}")).scale, 1e9);
  EXPECT_THAT(shape<Distribution::Percentiles>(processing("{percentiles: {p75: 4s, p50: 3s}}")).points,
              ElementsAre(Pair(0, 1e9), Pair(0.5, 3e9), Pair(0.75, 4e9), Pair(1, 5e9)));
  EXPECT_THAT(shape<Distribution::Percentiles>(processing("{percentiles: {p50: 1s, max: 9s}}")).points,
              ElementsAre(Pair(0, 0), Pair(0.5, 1e9), Pair(1, 9e9)));
}

TEST(Scenario, ConstantTopicReorderingIsTheTopOfAUniformDelay) {
  const RandomDelay delay = load(everything).service_bus.assumptions.topic_reordering;
  Random random(Seed{1}, "test", "delay");
  Duration sum{};
  for (int i = 0; i < 10'000; ++i) sum += delay.draw(random);
  EXPECT_NEAR(seconds(sum) / 10'000, 0.025, 0.001);
  EXPECT_FALSE(
      load(topology + "assumptions: {topic_reordering: 0}").service_bus.assumptions.topic_reordering.draw);
}

TEST(Scenario, SourcesAreDeclaredPaths) {
  const auto sources = [](const std::string& from) {
    return load(with_consumer("from: \"" + from + "\"")).consumers.at(0).sources;
  };
  EXPECT_THAT(sources("*"), ElementsAre("work", "convoy", "keyed", "news/all", "news/Audit"));
  EXPECT_THAT(sources("NEWS/Subscriptions/a*"), ElementsAre("news/all", "news/Audit"));
  EXPECT_THAT(sources("*/o*/$deadletterqueue"), ElementsAre("news/onward/$DeadLetterQueue"));
  EXPECT_THAT(sources("Work/$Transfer/$DeadLetterQueue"), ElementsAre("work/$Transfer/$DeadLetterQueue"));
  EXPECT_EQ(load(topology).entities.at(2).options.forward_to, "work");
}

TEST(BadScenario, AllProblemsComeAtOnceByLine) {
  EXPECT_THAT(
      problems(R"(consumers:
  c: {from: wrok}
queues:
  work: {lockDuration: 30s, MaxSizeInMegabytes: 1024}
  q-$i:
    for: {i: 50}
    lock_duration: 6m
    forward_to: gone-$i
  work: {}
warmup: 5
)"),
      ElementsAre(AllOf(StartsWith("s.yaml:2:"), HasSubstr("did you mean work?")),
                  AllOf(StartsWith("s.yaml:4:"), HasSubstr("did you mean lock_duration?")),
                  AllOf(StartsWith("s.yaml:4:"), HasSubstr("did you mean max_size?")),
                  StartsWith("s.yaml:7:"), AllOf(StartsWith("s.yaml:8:"), HasSubstr("gone-1")),
                  AllOf(StartsWith("s.yaml:9:"), HasSubstr("line 4")), StartsWith("s.yaml:10: warmup:")));
}

TEST(BadScenario, OneSlipIsOneProblem) {
  expect_refused("queue: {a: {}}\nproducers: {p: {to: a, count: 1}}\nexpect: [active(a) == 1]",
                 "mean queues?");
  expect_refused("queues: {a-$i: {for: {i: x}}}\nconsumers: {c: {from: a-1}}", "cannot repeat");
  expect_refused("queues: {a: {requires_session: 7}}\nconsumers: {c: {from: a, max_concurrent_sessions: 2}}",
                 "'7'");
  expect_refused(with_producer("to: work, rate: 1/s, cuont: 5"), "did you mean count?");
  expect_refused(with_producer("to: work, rate: 1/s") + "duration: 5", "duration:");
  expect_refused(with_producer("to: work, count: $n"), "'$n' is not a param");
  expect_refused(with_entry("do: DeadLetter, reason: X") + "expect: [dead_lettered.X == 0]",
                 "mean dead_letter?");
}

TEST(BadScenario, Producers) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"count: 1", "needs `to`"},
           {"to: news/all, count: 1", "is a subscription"},
           {"to: work", "nothing to send"},
           {"to: work, rate: 0/s, count: 1", "nothing to send"},
           {"to: work, rate: 1/s", "never stops"},
           {"to: work, rate: 100, count: 1", "rate:"},
           {"to: work, count: 1.000", "whole number"},
           {"to: work, count: 1, arrivals: even", "no effect"},
           {"to: work, count: 1, categories: orders", "did you mean order?"},
           {"to: work, count: 1, start: 2s, stop: 1s", "before it has started"},
           {"to: work, count: 1, host: a", "no host 'a'"},
           {"to: work, count: 1, latency: {expression: a}", "no message"},
           {"to: work, count: 1, properties: {a: 1, A: 2}", "SEND-8"},
           {"to: work, rate: max, stages: [{duration: 1s, rate: 1/s}]", "from max"},
           {"to: keyed, count: 4, batch: 2", "SEND-5"},
       }) {
    expect_refused(with_producer(keys), message);
  }
  EXPECT_THAT(problems(with_producer("to: keyed, count: 4, batch: 2, partition_key: k")), IsEmpty());
}

TEST(BadScenario, Consumers) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"from: news", "is a topic"},
           {"from: relay", "FWD-3"},
           {"from: relay/$DeadLetterQueue", "FWD-21"},
           {"from: rel*", "matches nothing"},
           {"from: work, session_idle_timeout: 1s", "no effect"},
           {"from: convoy/$DeadLetterQueue, max_concurrent_sessions: 2", "no effect"},
           {"from: convoy, max_concurrent_calls: 2", "no effect"},
           {"from: work, processing: {uniform: [2s, 1s]}", "wrong way round"},
           {"from: work, processing: {exponental: 1s}", "did you mean exponential?"},
           {"from: work, processing: {percentiles: {p50: 2s, p99: 1s}}", "fall"},
           {"from: work, receive_mode: receive_and_delete, handler: [{do: defer}]", "LOCK-5"},
           {"from: work, receive_mode: receive_and_delete, handler: [{send: {to: work, transaction: true}}]",
            "LOCK-5"},
           {"from: work/$DeadLetterQueue, handler: [{do: dead_letter}]", "DLQ-4"},
           {"from: work/$DeadLetterQueue, handler: [{do: defer, fetch_after: 1s}]", "DLQ-1"},
           {"from: work, batch: 2, handler: [{send: work}]", "one message at a time"},
           {"from: work, handler: [{do: abandon}, {do: defer}]", "never reached"},
       }) {
    expect_refused(with_consumer(keys), message);
  }
  for (const std::string keys :
       {"reason: x", "timeout: 1s", "lasting: 1s", "send: {to: work, unbundle: true}"}) {
    expect_refused(with_entry(keys), "no effect");
  }
  expect_refused(with_entry("wait_for: predecessor"), "no message has one");
  expect_refused(with_entry("chance: 10"), "0 to 1");
  expect_refused(with_entry("when: a =, do: abandon"), "when:");
  expect_refused(with_entry("do: abandon, send: work"), "ends in complete");
}

TEST(BadScenario, TheRest) {
  expect_refused("", "no queue or topic");
  expect_refused("- a", "a map of keys");
  expect_refused("queues: {a: {}\nseed: 1", "not valid YAML");
  expect_refused("queues:\n  a:\n\tmax_size: 1GB", "has tabs");
  expect_refused("queues: {a: {}}\ndescription: \"open\nseed: 2\n", "not valid YAML");
  expect_refused("{queues: {a: {}}},", "not valid YAML");
  expect_refused(topology + "---\nseed: 2", "second YAML document");
  expect_refused("queues: {a: {}}\nscript: []", "no steps");
  expect_refused(topology + "duration: 1s\nwarmup: 1s", "nothing to measure");
  expect_refused(topology + "expect: [ordering_violations == 0]", "categor");
  expect_refused("queues: {a: {}}\ncategories: {f: {count: 2, skew: 2}}", "no effect");
  expect_refused("queues: {a: {}}\ncategories: {f: {active: 2}}", "both active and length");
  expect_refused("queues: {a: {for: {i: 2}}}", "is repeated");
  expect_refused("namespace: {tier: basic}\nqueues:\n  a:\n    requires_session: true", "s.yaml:4:");
  expect_refused("topics: {t: {subscriptions: {s: {rules: {\n  r: a = = 1}}}}}", "s.yaml:2:");
  EXPECT_THAT(problems(topology + "variants: {fast: {}}", {}, "fsat"), ElementsAre(HasSubstr("fast")));
}

TEST(Scenario, KeysLeftIdleByAVariedValueAreLegal) {
  const std::string both = "consumers: {c: {from: q, max_concurrent_calls: 4, max_concurrent_sessions: 4}}\n";
  for (const std::string rest : {"params: {on: false}\nqueues: {q: {requires_session: $on}}",
                                 "queues: {q: {}}\nvariants: {v: {queues.q.requires_session: true}}"}) {
    const auto file = ScenarioFile::from_text(both + rest, "s.yaml");
    EXPECT_THAT(file.print(), Not(HasSubstr("max_concurrent_sessions")));
    expect_round_trip(file);
  }
  EXPECT_THAT(problems(both + "queues: {q: {}}", {"queues.q.requires_session=true"}), IsEmpty());
  EXPECT_THAT(problems(everything, {"namespace.tier=standard"}), IsEmpty());
}

TEST(Print, HasTheDefaultsAndLoadsBack) {
  const auto file = ScenarioFile::from_text(everything, "s.yaml");
  expect_round_trip(file, {.seed = Seed{3}});
  EXPECT_EQ(file.load({.seed = Seed{9}}).service_bus.seed, Seed{9});
  EXPECT_THAT(ScenarioFile::from_text(with_producer("to: work, count: 1"), "s.yaml").print(),
              AllOf(HasSubstr("tier: ideal"), HasSubstr("queue_send: 94us"), HasSubstr("lock_duration: 1m"),
                    HasSubstr("sql: 1=1"), HasSubstr("max_retries: 3"), HasSubstr(" size: 1KB")));
}

void expect_documented(const std::vector<loading::KeyInfo>& keys, const std::string& manual) {
  for (const loading::KeyInfo& key : keys) {
    EXPECT_NE(manual.find(std::string(key.name) + "`"), std::string::npos) << key.name;
    if (key.form.keys != nullptr) expect_documented(*key.form.keys, manual);
  }
}

TEST(Scenario, EveryKeyIsInTheReference) {
  std::string reference;
  for (const char* page : {"scenario.md", "platform.md", "traces.md", "cost-model.md"}) {
    reference += read_file(source_path("docs") / page);
  }
  expect_documented(loading::scenario_keys().keys(), reference);
}

}  // namespace
}  // namespace brokersim::test
