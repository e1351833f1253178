#include <algorithm>

#include <gmock/gmock.h>

#include "sim/scenario/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

std::string own(const std::string& name) { return source_path("scenarios/imports") / name; }

ProgramResult import_files(Words words) {
  words.insert(words.begin(), "import");
  return run_program(words);
}

ProgramResult import_text(const std::string& text, Words flags = {}, const std::string& name = "in.json") {
  const TemporaryFolder folder;
  folder.write(name, text);
  flags.insert(flags.begin(), {"import", name});
  return run_program(flags, {.folder = folder.path()});
}

/// A flat resource on a line of its own. `type` follows the namespace's.
std::string resource(const std::string& type, const std::string& name, const std::string& properties = "",
                     const std::string& more = "") {
  return R"({"type": "Microsoft.ServiceBus/namespaces)" + type + R"(", "name": ")" + name +
         R"(", "properties": {)" + properties + "}, " + more + "},\n";
}

std::string on_tier(const std::string& tier) {
  return resource("", "n", "", R"("sku": {"name": ")" + tier + "\"}");
}

/// Its first resource is on line 2.
std::string arm(const std::string& resources, const std::string& more = "") {
  return "{" + more + "\"resources\": [\n" + resources + "]}";
}

Scenario loaded(const ProgramResult& result) {
  if (result.exit_code != 0) throw std::runtime_error(result.err);
  return ScenarioFile::from_text(result.out, "imported.yaml").load();
}

Words paths(const Scenario& scenario) {
  Words all;
  for (const EntityDescription& each : scenario.entities) all.push_back(each.path());
  return all;
}

EntityDescription entity(const Scenario& scenario, const std::string& path) {
  const auto found = std::ranges::find(scenario.entities, path, &EntityDescription::path);
  if (found == scenario.entities.end()) throw std::runtime_error("no entity " + path);
  return *found;
}

void expect_refusal(const ProgramResult& result, const std::string& message) {
  EXPECT_EQ(result.exit_code, 2) << message;
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr(message));
}

TEST(Import, PrintsOnlyWhatDiffersFromTheDefaults) {
  const std::string queue =
      resource("/QUEUES", "n/Work", R"("LockDuration": "PT30S", "maxDeliveryCount": "10",
    "autoDeleteOnIdle": "P10675199DT2H48M5.4775807S", "defaultMessageTimeToLive": "P10675198DT2H48M5.477S",
    "requiresSession": "True", "forwardTo": "", "status": "SendDisabled", "maxMessageSizeInKilobytes": 256)");
  const ProgramResult result = import_text(arm(on_tier("standard") + queue));
  EXPECT_EQ(
      result.out,
      "namespace:\n  tier: standard\nqueues:\n  Work:\n    lock_duration: 30s\n    requires_session: true\n"
      "    status: send_disabled\n");
  EXPECT_EQ(result.err, "");
}

TEST(Import, ParametersDecideLoopsConditionsAndTheTier) {
  const ProgramResult plain = import_files({own("shop.template.json")});
  EXPECT_THAT(paths(loaded(plain)), ElementsAre("warehouse-eu", "warehouse-us", "orders", "orders/billing",
                                                "orders/eu", "orders/us"));
  EXPECT_THAT(plain.err, HasSubstr("'shop-test/orders/audit': its condition is false"));
  EXPECT_EQ(loaded(plain).service_bus.messaging_units, 1);

  const ProgramResult result =
      import_files({own("shop.template.json"), "--parameters", own("shop.parameters.json")});
  EXPECT_EQ(result.out, import_files({own("shop.parameters.json"), own("shop.template.json")}).out);
  const Scenario live = loaded(result);
  EXPECT_EQ(live.service_bus.tier, Tier::premium);
  EXPECT_EQ(live.service_bus.messaging_units, 2);
  EXPECT_EQ(entity(live, "orders/audit").options.default_message_time_to_live, 7 * 24h);
  EXPECT_EQ(entity(live, "orders/asia").options.forward_to, "warehouse-asia");
  ASSERT_EQ(entity(live, "orders/asia").rules.size(), 1U);
  EXPECT_EQ(entity(live, "orders/asia").rules[0].sql, "region = 'asia'");
  EXPECT_EQ(entity(live, "orders/billing").rules[0].name, "$Default");
}

TEST(Import, ModulesPassParametersAndOutputs) {
  const Scenario scenario = loaded(import_files({own("modules.template.json")}));
  EXPECT_EQ(scenario.service_bus.tier, Tier::basic);
  EXPECT_THAT(paths(scenario), ElementsAre("scans", "labels"));
  EXPECT_EQ(entity(scenario, "scans").options.max_delivery_count, 3);
  EXPECT_EQ(entity(scenario, "labels").options.max_delivery_count, 6);
}

TEST(Import, ANestedTemplateSeesTheOuterVariablesUnlessItsScopeIsInner) {
  const auto nested = [](const std::string& options) {
    return R"({"type": "Microsoft.Resources/deployments", "name": "d", "properties": {)" + options +
           "\"template\": " +
           arm(resource("/queues", "[variables('name')]"), R"("variables": {"name": "n/inner"},)") + "}},";
  };
  const std::string both = nested("") + nested(R"("expressionEvaluationOptions": {"scope": "Inner"},)");
  EXPECT_THAT(paths(loaded(import_text(arm(both, R"("variables": {"name": "n/outer"},)")))),
              ElementsAre("outer", "inner"));
}

TEST(Import, ReadsTheFormsOfOldApiVersions) {
  const Scenario scenario = loaded(import_text(arm(resource("", "n", "", R"(
    "sku": {"name": "PremiumSku", "tier": "Premium"},
    "resources": [{"type": "Topics", "name": "t", "resources": [{"type": "Subscriptions", "name": "t/s", "resources": [
      {"type": "Rules", "name": "r", "properties": {"filter": {"sqlExpression": "a = 1"}}}]}]}])"))));
  EXPECT_EQ(scenario.service_bus.tier, Tier::premium);
  EXPECT_EQ(entity(scenario, "t/s").rules.at(0).sql, "a = 1");
}

TEST(Import, TheEmulatorHasItsOwnDefaults) {
  const Scenario scenario = loaded(import_files({own("emulator.json")}));
  const EntityOptions invoices = entity(scenario, "invoices").options;
  EXPECT_EQ(invoices.max_delivery_count, 3);
  EXPECT_EQ(invoices.default_message_time_to_live, 1h);
  EXPECT_EQ(invoices.duplicate_detection_history_time_window, 20s);
  EXPECT_EQ(entity(scenario, "payments/settled").options.max_delivery_count, 10);
}

TEST(Import, CorrelationFiltersKeepTheirTypes) {
  const Simulated run = simulate(import_files({own("emulator.json")}).out + R"(
producers:
  typed: {to: payments, count: 1, subject: settled, properties: {version: 2, shop: "7"}}
  text: {to: payments, count: 10, subject: settled, properties: {version: "2", shop: "7"}}
  number: {to: payments, count: 100, subject: settled, properties: {version: 2, shop: 7}}
)");
  EXPECT_EQ(run["forwarded"], 1);
  EXPECT_EQ(run["unrouted"], 110);
}

TEST(Import, TextStaysText) {
  const std::string rule =
      resource("/topics/subscriptions/rules", "n/null/for/1e3",
               R"("sqlFilter": {"sqlExpression": "[[a b] = '$x: ${y} #z\"' OR\n c = [d]"})");
  EXPECT_EQ(entity(loaded(import_text(arm(rule))), "null/for").rules.at(0).sql,
            "[a b] = '$x: ${y} #z\"' OR\n c = [d]");
}

TEST(Import, WhatIsLeftOutBecomesAPlaceholder) {
  const ProgramResult result =
      import_text(arm(resource("/topics/subscriptions", "n/events/a",
                               R"("forwardTo": "sb://n.servicebus.windows.net/EU/Work/")") +
                          resource("/topics/subscriptions", "n/events/b",
                                   R"("forwardTo": "EVENTS", "forwardDeadLetteredMessagesTo": "gone")") +
                          resource("/queues", "N/eu~work", R"("lockDuration": "[parameters('extra')]")") +
                          resource("/queues", "[concat('n/', parameters('extra'))]"),
                      R"("parameters": {"extra": {"type": "string"}},)"));
  const Scenario scenario = loaded(result);
  EXPECT_THAT(paths(scenario), ElementsAre("eu/work", "extra", "gone", "events", "events/a", "events/b"));
  EXPECT_EQ(entity(scenario, "events/a").options.forward_to, "eu/work");
  EXPECT_EQ(entity(scenario, "events/b").options.forward_to, "events");
  for (const std::string line : {"extra: {}", "gone: {}", "events:"})
    EXPECT_THAT(result.out, HasSubstr(line + "  # placeholder"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("in.json:3: note: the queue 'gone'"),
                                HasSubstr("lockDuration is left at its default")));
}

TEST(Import, AnExportIsAdjustedAndNothingIsDroppedInSilence) {
  const std::string exported =
      R"("enablePartitioning": true, "maxSizeInMegabytes": 81920, "lockDuration": "PT1S",
    "messageCount": 4, "sizeInBytes": 9, "enableExpress": true, "requireSession": true, "status": "Restoring")";
  const ProgramResult result = import_text(arm(on_tier("Standard") + resource("/queues", "n/a", exported) +
                                               resource("/queues", "n/b", exported) +
                                               resource("/queues/authorizationRules", "n/a/send")));
  EXPECT_EQ(entity(loaded(result), "a").options.max_size, 5_GB);
  for (const char* note :
       {"max_size is 5GB, not 80GB", "lock_duration is 5s", "own state: messageCount, sizeInBytes\n",
        "'enableExpress': the model of a queue has no such property (2 times)",
        "did you mean requiresSession?", "'Restoring'", "authorizationRules 'n/a/send'"}) {
    EXPECT_THAT(result.err, HasSubstr(note));
  }
  const EntityOptions premium =
      loaded(import_text(arm(on_tier("Premium") + resource("/queues", "n/a", exported)))).entities[0].options;
  EXPECT_EQ(premium.max_size, 80_GB);
  EXPECT_FALSE(premium.enable_partitioning);
}

TEST(Import, SeveralNamespacesNeedAChoice) {
  const std::string text = arm(resource("/queues", "east/a") + resource("/queues", "west/b"));
  expect_refusal(import_text(text), "--namespace with one of: east, west");
  expect_refusal(import_text(text, {"--namespace", "north"}), "east, west");
  EXPECT_THAT(paths(loaded(import_text(text, {"--namespace", "WEST"}))), ElementsAre("b"));
}

TEST(Import, ARefusalNamesTheLineOfTheValue) {
  const auto queue = [](const std::string& property) {
    return import_text(arm(resource("/queues", "n/a", "\n" + property)));
  };
  expect_refusal(queue(R"("lockDuration": "PT9M")"), "in.json:3: lock_duration is 9m, outside Azure's range");
  expect_refusal(queue(R"("lockDuration": "soon")"), "in.json:3: lock_duration");
  expect_refusal(queue(R"("requiresSession": "perhaps")"),
                 "in.json:3: 'requiresSession' is 'perhaps'; give true or false");
  expect_refusal(queue(R"("maxDeliveryCount": [1])"), "in.json:3: 'maxDeliveryCount' is an array");
  expect_refusal(queue(R"("status": "[variables('none')]")"),
                 "in.json:3: the template has no variable 'none'");
  expect_refusal(import_text(arm(resource("/queues", "a"))), "in.json:2: the name 'a' does not fit a queue");
  expect_refusal(import_text(arm(on_tier("Basic") + resource("/topics", "n/t"))),
                 "in.json:3: the basic tier has no topics");
  expect_refusal(import_text(arm(resource("/topics/subscriptions/rules", "n/t/s/r",
                                          "\n\"sqlFilter\": {\"sqlExpression\": \"a = \"}"))),
                 "in.json:3: rule r");
}

TEST(Import, AParameterMustHaveAnAllowedValue) {
  const TemporaryFolder folder;
  const std::string main = folder.write(
      "main.json", arm(resource("/queues", "[concat('n/', parameters('env'))]"),
                       R"("parameters": {"env": {"type": "string", "allowedValues": ["dev", "prod"]}}, )"));
  const auto with = [&](const std::string& value) {
    return import_files({main, "--parameters",
                         folder.write("p.json", R"({"parameters": {"env": {"value": ")" + value + "\"}}}")});
  };
  EXPECT_EQ(loaded(with("prod")).entities.at(0).name, "prod");
  expect_refusal(with("production"), "p.json:1: the parameter 'env' may not be 'production'");
  expect_refusal(
      import_text(arm(resource("/queues", "[concat('n/', parameters('env'))]"),
                      R"("parameters": {"env": {"defaultValue": "test", "allowedValues": ["dev"]}}, )")),
      "may not be 'test'");
}

TEST(Import, OtherFilesAreRefusedWithTheirCause) {
  expect_refusal(import_text("param name string\n", {}, "my bus.bicep"),
                 "az bicep build --file 'my bus.bicep'");
  expect_refusal(import_text(std::string("\xFF\xFE{\0}\0", 6)), "UTF-16");
  expect_refusal(import_text(""), "empty");
  expect_refusal(import_text("[1]"), "the format is not known");
  expect_refusal(import_text(R"({"UserConfig": {"Namespace": []}})"), "no \"Namespaces\", but 'Namespace'");
  expect_refusal(import_text(arm(on_tier("Basic"))), "no Service Bus queue or topic");
  expect_refusal(import_text(std::string(33U << 20U, ' ')), "limit of 32 MB");
  expect_refusal(import_text(arm(resource("/queues", "n/q", "", R"("copy": {"count": 1000000000})"))),
                 "limit of 100000");
  expect_refusal(import_files({own("absent.json")}), "No such file");
  expect_refusal(import_files({own("shop.parameters.json")}), "name its template too");
  expect_refusal(import_files({own("emulator.json"), "--cores", "2"}), "no effect");
}

TEST(Import, TheStarterFeedsEachEntryPointAndDrainsEachEnd) {
  const ProgramResult result =
      import_text(arm(resource("/queues", "n/end", R"("requiresSession": true)") +
                      resource("/queues", "n/in", R"("forwardTo": "end")") + resource("/queues", "n/tail") +
                      resource("/topics/subscriptions", "n/ring/on", R"("forwardTo": "ring")") +
                      resource("/topics/subscriptions", "n/ring/off", R"("forwardTo": "tail")")),
                  {"--starter"});
  Words ends;
  const Scenario scenario = loaded(result);
  for (const ProducerSpec& producer : scenario.producers) ends.push_back("to " + producer.to);
  for (const ConsumerSpec& consumer : scenario.consumers) ends.push_back("from " + consumer.from);
  EXPECT_THAT(ends, ElementsAre("to in", "to ring", "from end", "from tail"));
  EXPECT_EQ(run_on("run", result.out + "expect: [completed(end) > 0, dead_lettered(in) == 0]\n").exit_code,
            0);
}

TEST(Import, TheStartersMessagesPassASimpleFilter) {
  const Simulated correlated = simulate(import_files({own("emulator.json"), "--starter"}).out);
  EXPECT_EQ(correlated["completed"], correlated["created"]);
  const Simulated filtered = simulate(import_files({own("shop.template.json"), "--starter"}).out);
  EXPECT_EQ(filtered["completed"], 2 * filtered["created"]);  // by billing, and in one warehouse
}

// host.json

ConsumerSpec functions(const std::string& settings, const Words& flags = {}) {
  return loaded(import_text(R"({"version": "2.0", "extensions": {"serviceBus": {)" + settings + "}}}", flags))
      .consumers.at(0);
}

TEST(ImportHost, CLI_20_DefaultsOfExtension5) {
  const ConsumerSpec consumer = functions("");
  EXPECT_EQ(consumer.max_concurrent_calls, 16);
  EXPECT_EQ(consumer.max_concurrent_sessions, 8);
  EXPECT_EQ(consumer.prefetch_count, 0);
  EXPECT_EQ(consumer.max_auto_lock_renewal_duration, 5min);
  EXPECT_FALSE(consumer.session_idle_timeout);
}

TEST(ImportHost, CLI_22_TheOlderExtensionHolds2000Sessions) {
  const ConsumerSpec consumer = functions(
      R"("MessageHandlerOptions": {"MaxConcurrentCalls": "5", "maxAutoRenewDuration": "00:55:00"})");
  EXPECT_EQ(consumer.max_concurrent_sessions, 2000);
  EXPECT_EQ(consumer.max_concurrent_calls, 5);
  EXPECT_EQ(consumer.max_auto_lock_renewal_duration, 55min);
}

TEST(ImportHost, OnlyFunctions1ReadsSettingsAtTheTop) {
  const std::string settings = R"("serviceBus": {"maxConcurrentCalls": 2}})";
  EXPECT_EQ(loaded(import_text("{" + settings)).consumers.at(0).max_concurrent_calls, 2);
  const ProgramResult later = import_text(R"({"version": "2.0", )" + settings);
  EXPECT_EQ(loaded(later).consumers.at(0).max_concurrent_calls, 16);
  EXPECT_THAT(later.err, HasSubstr("only under `extensions`"));
}

TEST(ImportHost, CLI_23_CallsAreMultipliedByCores) {
  EXPECT_EQ(functions(R"("maxConcurrentCalls": 3)", {"--cores", "4"}).max_concurrent_calls, 12);
}

TEST(ImportHost, EachConsumerGetsTheSettingsThatFitItsEntity) {
  const Scenario scenario = loaded(import_files({own("shop.template.json"), own("host.json"), "--starter"}));
  const ConsumerSpec& warehouse = scenario.consumers.front();
  EXPECT_EQ(warehouse.max_concurrent_sessions, 12);
  EXPECT_EQ(warehouse.session_idle_timeout, 5s);
  const ConsumerSpec& billing = scenario.consumers.back();
  EXPECT_EQ(billing.max_concurrent_calls, 4);
  EXPECT_EQ(billing.prefetch_count, 20);
  EXPECT_EQ(billing.retry.mode, RetryMode::fixed);
}

TEST(ImportHost, AloneItCanBeIncluded) {
  const TemporaryFolder folder;
  folder.write("functions.yaml", import_files({own("host.json")}).out);
  const Scenario scenario =
      ScenarioFile(folder.write("s.yaml",
                                "include: functions.yaml\nparams: {functions_from: jobs}\n"
                                "queues: {jobs: {requires_session: true}}"))
          .load();
  EXPECT_EQ(scenario.consumers.at(0).from, "jobs");
  EXPECT_EQ(scenario.consumers.at(0).max_concurrent_sessions, 12);
}

// validate

std::string warnings(const std::string& yaml) {
  const ProgramResult result = run_on("validate", yaml);
  EXPECT_EQ(result.exit_code, 0) << result.err;
  return result.err;
}

TEST(Warnings, FWD_9_AChainOfFiveHopsButNotOfFour) {
  const std::string four =
      "topics: {t: {subscriptions: {s: {forward_to: c}}}}\n"
      "queues:\n  c: {forward_to: d}\n  d: {forward_to: e}\n  e: {}\n  b: {forward_to: t}\n";
  EXPECT_EQ(warnings(four), "");
  const std::string said = warnings(four + "  a: {forward_to: b}\n  z: {forward_to: e}\n");
  EXPECT_THAT(said, HasSubstr("scenario.yaml:7: warning: the forwarding chain a > b > t > t/s > c > d > e "
                              "takes more than 4 hops"));
  EXPECT_EQ(std::ranges::count(said, '\n'), 1);
  EXPECT_THAT(warnings(four + "variants: {old: {assumptions.max_hops: 3}}"),
              HasSubstr("in the variant old, the forwarding chain b"));
  EXPECT_THAT(warnings("queues: {a: {forward_to: b}, b: {forward_to: a}}"), HasSubstr("cycle a > b > a"));
}

TEST(Warnings, FWD_24_ADestinationThatCanBeDeleted) {
  const std::string said = warnings(
      "queues: {a: {forward_to: b}, b: {auto_delete_on_idle: 5m, forward_to: c}, c: {auto_delete_on_idle: "
      "1h},"
      " d: {auto_delete_on_idle: 5m}}");
  EXPECT_THAT(said,
              AllOf(HasSubstr("c is deleted when idle for 1h, though b forwards"), Not(HasSubstr("for 5m"))));
}

TEST(Warnings, ASubscriptionThatNothingDrains) {
  const std::string said = warnings(
      "queues: {q: {}}\ntopics: {t: {subscriptions: {read: {}, passed: {forward_to: q}, shut: {rules: {}}, "
      "orphan: {}}}}\n"
      "consumers: {c: {from: t/r*}, d: {from: t/orphan/$DeadLetterQueue}}");
  EXPECT_THAT(said, HasSubstr("nothing drains the subscription t/orphan"));
  EXPECT_EQ(std::ranges::count(said, '\n'), 1);
}

// Other people's files, where they are at hand

class Samples : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "there is no " << folder;
  }

  const std::filesystem::path folder = source_path("../shared/samples");
};

TEST_F(Samples, EachRunsWithTheStarterOrIsRefusedWithItsCause) {
  const TemporaryFolder scratch;
  const std::string queues = scratch.write("p.json", R"({"serviceBusQueues": {"value": ["a", "b"]}})");
  const std::map<std::string, Words> flags{
      {"copy-condition-if.json", {"--parameters", queues}},
      {"replication-two-namespaces.json", {"--namespace", "leftNamespaceName"}}};
  const std::map<std::string, std::string> causes{{"wrong-shape-with-bom.json", "NamespaceConfig"},
                                                  {"Config-schema.json", "JSON Schema"}};
  for (const char* kind : {"arm", "emulator-config", "host-json"}) {
    for (const auto& file : std::filesystem::directory_iterator(folder / kind)) {
      const std::string name = file.path().filename();
      SCOPED_TRACE(name);
      Words words = flags.contains(name) ? flags.at(name) : Words{};
      words.insert(words.end(), {file.path(), "--starter"});
      const ProgramResult result = import_files(words);
      if (causes.contains(name)) {
        expect_refusal(result, causes.at(name));
        continue;
      }
      const Simulated run = simulate(result.out);
      EXPECT_GT(run["sent"], 0);
      EXPECT_EQ(run["sent"], run["created"]);
      EXPECT_EQ(run["active"] + run["unfinished"], 0);
    }
  }
}

TEST_F(Samples, AnExportAndItsConversionRouteAlike) {
  const ProgramResult exported = import_files({folder / "arm/portal-export-forwarding-mesh.json"});
  const ProgramResult converted =
      import_files({folder / "emulator-config/converted-from-arm-forwarding-mesh.json"});
  // Each topic is sent one message for each address that one of its rules names.
  std::string producers = "producers:\n";
  int count = 0;
  for (const EntityDescription& each : loaded(exported).entities) {
    for (const RuleOptions& rule : each.rules) {
      const std::size_t start = rule.sql.find('\'');
      if (start == std::string::npos) continue;
      const std::string address = rule.sql.substr(start, rule.sql.find('\'', start + 1) - start + 1);
      const std::string number = std::to_string(++count);
      producers += "  p" + number + ": {to: " + each.topic + ", count: 1, start: " + number +
                   "s, properties: {To: " + address + "}}\n";
    }
  }
  const auto journeys = [&](const ProgramResult& imported) {
    Words stops;
    for (const HistoryRow& row : simulate_with_history(imported.out + producers).history) {
      if (row.at("event") == "enqueued") stops.push_back(row.at("time") + " " + row.at("entity"));
    }
    return stops;
  };
  EXPECT_EQ(count, 64);
  EXPECT_GT(journeys(exported).size(), 64U);
  EXPECT_THAT(journeys(exported), testing::UnorderedElementsAreArray(journeys(converted)));
}

}  // namespace
}  // namespace brokersim::test
