// From files to one document: YAML, includes, params, `for` and overrides.

#include "tests/sim/scenario/loading.hpp"
#include "tests/support/files.hpp"

namespace brokersim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Expansion, ForAndParams) {
  const Scenario scenario = load(R"(
params: {regions: [eu, us], n: 2, tight: {lock_duration: $short}, short: 5s}
queues:
  $r-in: {for: {r: $regions}}
  q${i}x$j: {for: {i: $n, j: $i}}
  absent-$i: {for: {i: 0}}
  tight: $tight
)");
  EXPECT_THAT(paths(scenario), ElementsAre("eu-in", "us-in", "q1x1", "q2x1", "q2x2", "tight"));
  EXPECT_EQ(scenario.entities.back().options.lock_duration, 5s);
  expect_refused("params: {a: $b, b: $a}\nqueues: {q: {max_size: $a}}", "defined by itself");
  expect_refused("params: {a: [1]}\nqueues: {q-$a: {}}", "part of a text");
}

const std::string varied = R"(
params: {n: 2, work: {exponential: 1s}}
variants:
  wide: {n: 3}
  nested: {queues: {a: {lock_duration: 9s}}}
queues:
  a: {max_delivery_count: 3}
  a.b: {}
  q-$i: {for: {i: $n}}
consumers:
  c: {from: a, processing: $work, handler: [{chance: 0.5, do: abandon}]}
)";

TEST(Overrides, PathsAndVariants) {
  const auto locks = [](const Lines& settings) {
    std::vector<double> result;
    for (const auto& entity : load(varied, settings).entities)
      result.push_back(seconds(entity.options.lock_duration));
    return result;
  };
  EXPECT_THAT(ScenarioFile::from_text(varied, "s.yaml").variants(), ElementsAre("wide", "nested"));
  EXPECT_EQ(load(varied, {}, "wide").entities.size(), 5);
  EXPECT_EQ(load(varied, {"params.n=1"}, "wide").entities.size(), 3);
  EXPECT_THAT(locks({"queues.a.b.lock_duration=5s"}), ElementsAre(60, 5, 60, 60));
  EXPECT_THAT(locks({"queues.q-$i.lock_duration=5s", "queues.q-2.lock_duration=6s"}),
              ElementsAre(60, 60, 5, 6));
  EXPECT_THAT(locks({"queues.q-2.lock_duration=6s", "queues.q-$i.lock_duration=5s"}),
              ElementsAre(60, 60, 5, 5));
  EXPECT_THAT(locks({"queues.q-$i.for.i=1", "queues.a.b=", "queues.z={lock_duration: 7s}"}),
              ElementsAre(60, 60, 7));
  const EntityOptions merged = load(varied, {}, "nested").entities[0].options;
  EXPECT_EQ(merged.lock_duration, 9s);
  EXPECT_EQ(merged.max_delivery_count, 3);
  EXPECT_EQ(load(varied, {"queues.a.max_delivery_count=null"}).entities[0].options.max_delivery_count, 10);
  EXPECT_EQ(load(varied, {"consumers.c.handler.0.chance=25%"}).consumers[0].handler[0].chance, 0.25);
  EXPECT_EQ(load(varied, {"consumers.c.retry.max_retries=0"}).consumers[0].retry.max_retries, 0);
  const auto work = [](const std::string& setting) {
    return load(varied, {setting}).consumers[0].processing;
  };
  EXPECT_EQ(shape<Distribution::Exponential>(work("consumers.c.processing.exponential=2s")).mean, 2e9);
  EXPECT_EQ(shape<Distribution::Uniform>(work("work={uniform: [1s, 2s]}")).high, 2e9);
  expect_round_trip(ScenarioFile::from_text(varied, "s.yaml"), {.variant = "wide"});
}

TEST(Overrides, NamesThatStartAlikeAreKeptApart) {
  const Scenario scenario =
      load("queues: {a.b.c: {}, b: {}, a-b: {}, A.b: {}, a: {}}\nconsumers: {c: {from: A*}}",
           {"queues.a.lock_duration=5s", "queues.a.b.c.lock_duration=6s", "queues.a-b.lock_duration=7s"});
  std::vector<double> locks;
  for (const auto& entity : scenario.entities) locks.push_back(seconds(entity.options.lock_duration));
  EXPECT_THAT(locks, ElementsAre(6, 60, 7, 60, 5));
  EXPECT_THAT(scenario.consumers[0].sources, ElementsAre("a.b.c", "a-b", "A.b", "a"));
}

TEST(Overrides, UnknownKeysAreRefused) {
  expect_refused(varied, "--set wrk=1s: 'wrk' is not a param or a key; did you mean work?", {"wrk=1s"});
  expect_refused(varied, "no item 'q-3'", {"queues.q-3.lock_duration=5s"});
  expect_refused(varied, "did you mean lock_duration?", {"queues.a.lockduration=5s"});
  expect_refused(varied, "unknown key", {"queues.a.nonsense="});
  expect_refused(varied, "counted from 0", {"consumers.c.handler.1.chance=1"});
  expect_refused(varied, "KEY=VALUE", {"n"});
}

TEST(Yaml, FilesAsPeopleSaveThem) {
  const Scenario scenario = load(
      "\xEF\xBB\xBF---\r\nqueues:\r\n  a: &a\r\n    lock_duration: 5s\r\n    max_delivery_count: 2\r\n"
      "  b:\r\n    max_delivery_count: 3\r\n    <<: *a\r\n  c:\r\n  d: *a\r\n---\r\n");
  ASSERT_THAT(paths(scenario), ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(scenario.entities[1].options.lock_duration, 5s);
  EXPECT_EQ(scenario.entities[1].options.max_delivery_count, 3);
  EXPECT_TRUE(scenario.entities[3].options == scenario.entities[0].options);
}

TEST(Yaml, Limits) {
  std::string aliases = "params:\n  a0: &a0 [x, x, x, x]\n";
  std::string params = "description: $a40\nqueues: {q: {}}\nparams:\n  a0: " + std::string(100, 'x') + "\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string name = "a" + std::to_string(i);
    const std::string last = "a" + std::to_string(i - 1);
    aliases += "  " + name + ": &" + name + " [*" + last + ", *" + last + "]\n";
    params += "  " + name + ": $" + last + "$" + last + "\n";
  }
  expect_refused(aliases, "limit of 1000000");
  expect_refused(params, "limit of 2000000");
  expect_refused("queues: &q {a: *q}", "inside the value that it names");
  expect_refused("a: " + std::string(100, '[') + std::string(100, ']'), "limit of 64 levels");
  expect_refused("a: " + std::string(1'000'000, '['), "limit of 64 levels");
  expect_refused("queues: {q-$i: {for: {i: 999999999999}}}", "limit of 2000000");
  expect_refused("topics: {t$i: {for: {i: 9999}, subscriptions: {s$j: {for: {j: 2000}}}}}",
                 "limit of 2000000");
  expect_refused(std::string(65U << 20U, ' '), "limit of 64 MB");
  EXPECT_EQ(load("queues: {q-$i: {for: {i: 100000}}}").entities.size(), 100'000);
  expect_refused("queues: {q-$i: {for: {i: 20000}, forward_to: gone-$i}}", "gone-1");
}

TEST(Include, TheIncludingFileWinsAndPathsAreRelative) {
  const TemporaryFolder folder;
  folder.write("parts/rows.csv", "at\n1\n2\n");
  folder.write("parts/queues.yaml", "queues: {a: {lock_duration: 5s, max_delivery_count: 2}, b: {}}");
  folder.write("parts/base.yaml",
               "include: [queues.yaml]\nlatency: {exponential: 1s}\n"
               "producers: {p: {to: a, trace: {file: rows.csv, time: at}}}");
  const ScenarioFile file(folder.write(
      "main.yaml",
      "include: [parts/base.yaml]\nlatency: {uniform: [1s, 2s]}\nqueues: {a: {lock_duration: 9s}}"));
  const Scenario scenario = file.load();
  ASSERT_THAT(paths(scenario), ElementsAre("a", "b"));
  EXPECT_EQ(scenario.entities[0].options.lock_duration, 9s);
  EXPECT_EQ(scenario.entities[0].options.max_delivery_count, 2);
  EXPECT_EQ(shape<Distribution::Uniform>(scenario.latency).low, 1e9);
  EXPECT_TRUE(scenario.producers.at(0).trace);
  expect_round_trip(file);
  EXPECT_THAT(problems_of([&] { (void)file.load({.settings = {"producers.p.rate=1/s"}}); }),
              ElementsAre(HasSubstr("from its trace")));

  const auto open = [&](const std::string& name) {
    return problems_of([&] { ScenarioFile{folder.path() / name}; });
  };
  folder.write("parts/queues.yaml", "\ninclude: [../main.yaml]");
  EXPECT_THAT(open("main.yaml"),
              ElementsAre(AllOf(HasSubstr("queues.yaml:2:"), HasSubstr("includes itself"))));
  EXPECT_THAT(open("absent.yaml"), ElementsAre(HasSubstr("No such file")));
  EXPECT_THAT(open("parts"), ElementsAre(HasSubstr("directory")));
}

TEST(ScenarioText, EndsLinesAtALoneCrAndRefusesWindows1252) {
  EXPECT_THAT(paths(load("# from a Mac\rqueues:\r  a: {}\r  b: {}\r")), ElementsAre("a", "b"));
  expect_refused("queues: {a: {}}\r\ndescription: caf\xE9\r\n", "s.yaml:2: this is not UTF-8 text");
}

TEST(ScenarioText, AZeroByteMeansUtf16OnlyAtTheStart) {
  using namespace std::string_literals;
  std::string wide;
  for (const char letter : "queues: {a: {}}"s) wide += {letter, '\0'};
  for (const std::string& text : {wide, "\xFF\xFE" + wide}) EXPECT_THAT(paths(load(text)), ElementsAre("a"));
  expect_refused("queues: {a: {}}\n#\0\ndescription: caf\xE9"s, "s.yaml:2: this line has a zero byte");
}

TEST(ScenarioText, EscapesAndMessagesAreWholeCharacters) {
  EXPECT_EQ(load(R"({queues: {a: {}}, description: "à\_\N\xA0"})").description, "à\u00A0\u0085\u00A0");
  expect_refused(R"(description: "C:\été")", "unknown escape character: \uFFFD;");
}

}  // namespace
}  // namespace brokersim::test
