#include "sim/studies/calibrate.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

using Basis = FittedCost::Basis;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string header = "messaging_units,entity,subscriptions,sent_per_second,received_per_second";

Calibration calibrated(const std::string& csv) {
  const TemporaryFolder folder;
  return calibrate(read_measured_loads(folder.write("m.csv", csv)).rows);
}

ProgramResult printed(const std::string& csv) {
  const TemporaryFolder folder;
  return run_program({"calibrate", folder.write("m.csv", csv)});
}

const FittedCost& at(const Calibration& result, Cost cost) { return result.costs[index_of(cost)]; }
double micros(const Calibration& result, Cost cost) { return at(result, cost).seconds * 1e6; }

TEST(Calibrate, RecoversEveryCostFromExactRows) {
  // Worked by hand from these microseconds, so that each row fills its units.
  const PerCost truth{100, 200, 50, 60, 40, 10, 5, 300, 25};
  const Calibration result = calibrated(
      header +
      ",size,receive_mode,sql_filters,correlation_filters,forwarded_per_second,forward_subscriptions,"
      "sessions_per_second,requests_per_second,cpu_percent\n"
      "1,queue,,10000,0,,,,,,,,,\n"
      "1,queue,,5000,5000,100B,,,,,,,,\n"
      "1,queue,,6250,6250,,receive_and_delete,,,,,,,\n"
      "2,queue,,1250,1250,4KB,,,,,,,,50\n"
      "1,topic,1,4000,0,,,,,,,,,\n"
      "1,topic,2,2000,4000,,,,,,,,,\n"
      "1,topic,1,2000,0,,,25,,,,,,\n"
      "1,topic,4,2000,0,,,,20,,,,,\n"
      "3,queue,,10000,0,,,,,10000,,,,\n"
      "1,topic,1,1000,0,,,,,1000,9,,,\n"
      "1,queue,,2000,2000,,,,,,,2000,,\n"
      "1,queue,,4000,4000,,,,,,,,8000,\n");
  for (std::size_t cost = 0; cost < truth.size(); ++cost) {
    EXPECT_NEAR(result.costs[cost].seconds * 1e6, truth[cost], 1e-6) << names_of<Cost>[cost];
    EXPECT_EQ(result.costs[cost].basis, Basis::determined) << names_of<Cost>[cost];
  }
  EXPECT_THAT(result.residuals, Each(DoubleNear(0, 1e-9)));
}

TEST(Calibrate, MicrosoftsRowsShowOnlyTheSumOfReceiveAndSettle) {
  const Calibration result = calibrated(read_file(source_path("scenarios/measurements/premium-2016.csv")));
  EXPECT_THAT(result.residuals, testing::AllOf(testing::SizeIs(9), Each(DoubleNear(0, 0.12))));
  EXPECT_THAT(at(result, Cost::receive).tied_to, ElementsAre(Cost::settle));
  EXPECT_NEAR(micros(result, Cost::receive) / micros(result, Cost::settle), 2, 1e-9);
  EXPECT_EQ(at(result, Cost::copy).basis, Basis::determined);
  EXPECT_EQ(at(result, Cost::session).basis, Basis::unused);
}

TEST(Calibrate, RowsThatNearlyBalanceDoNotSplitACopyFromItsReceipt) {
  const Calibration result = calibrated(header +
                                        "\n1,queue,,4401,4401\n1,topic,1,2223,2220\n2,topic,5,1676,8331\n"
                                        "4,topic,5,3844,19202\n");
  EXPECT_EQ(at(result, Cost::topic_publish).basis, Basis::determined);
  for (const Cost cost : {Cost::queue_send, Cost::copy, Cost::receive, Cost::settle})
    EXPECT_EQ(at(result, cost).basis, Basis::undetermined) << name_of(cost);
  const PerCost defaults{94, 280, 32, 90, 45};
  EXPECT_EQ(at(result, Cost::receive).tied_to.size(), 2);
  for (const Cost cost : at(result, Cost::receive).tied_to)
    EXPECT_NEAR(micros(result, cost) / micros(result, Cost::receive), defaults[index_of(cost)] / 90, 1e-9);
}

TEST(Calibrate, KeptProportionsDoNotSpoilAFitThatExists) {
  // A queue message costs 50, less than the defaults' share of the 200 that a subscription costs.
  EXPECT_THAT(
      calibrated(header + "\n1,queue,,20000,20000\n1,topic,1,2500,2500\n1,topic,4,1000,4000\n").residuals,
      Each(DoubleNear(0, 1e-9)));
}

TEST(Calibrate, ErrorsAreRelativeAndEachRowIsLeftOutInTurn) {
  // Per unit the rates are 1,000 and 2,000, and (1000x - 1)^2 + (2000x - 1)^2 is least at x = 600us.
  const Calibration result = calibrated(header + "\n4,queue,,4000,0\n1,queue,,2000,0\n");
  EXPECT_NEAR(micros(result, Cost::queue_send), 600, 1e-6);
  EXPECT_THAT(result.residuals, ElementsAre(DoubleNear(2.0 / 3, 1e-9), DoubleNear(-1.0 / 6, 1e-9)));
  EXPECT_THAT(result.left_out_errors, ElementsAre(DoubleNear(1, 1e-9), DoubleNear(-0.5, 1e-9)));
}

TEST(Calibrate, AScenarioThatIncludesTheFitRunsAtTheMeasuredRate) {
  const TemporaryFolder folder;
  const auto costs = folder.write("costs.yaml", printed(header + "\n1,topic,2,500,1000\n").out);
  const Simulated run = simulate(fmt::format("include: ['{}']", costs.string()) + R"(
namespace: {tier: premium, messaging_units: 1}
topics: {t: {subscriptions: {a: {}, b: {}}}}
producers: {p: {to: t, count: 2000, max_in_flight: 10}}
consumers: {c: {from: t/*, max_concurrent_calls: 20}}
)");
  EXPECT_NEAR(run["throughput"], 1000, 10);
}

TEST(Calibrate, ASpreadsheetsFileGivesTheSameFit) {
  const ProgramResult clean = printed(header + "\n1,queue,,4401.5,4400\n2,topic,3,2000,6000\n");
  EXPECT_EQ(clean.exit_code, 0);
  EXPECT_EQ(printed("\xEF\xBB\xBFLoad test\r\n\r\nEntity;Messaging Units;Subscriptions;Sent per "
                    "second;Received per second\r\n"
                    "Queue;1;;4401,5;4400\r\n;;;;\r\n Topic ;2;3;2000;6000\r\n")
                .out,
            clean.out);
}

TEST(Calibrate, APercentageMayHaveItsSign) {
  const auto with = [](const std::string& cell) {
    return printed(header + ",cpu_percent\n1,queue,,50,50," + cell + "\n");
  };
  EXPECT_EQ(with("80%").exit_code, 0);
  EXPECT_EQ(with("80%").out, with("80").out);
}

TEST(Calibrate, BadRowsAreRefusedWithTheirCause) {
  std::string too_many = header;
  for (int row = 0; row <= 1000; ++row) too_many += "\n1,queue,,5,5";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"messaging_units,entity,sent_per_second\n1,queue,5", "no column 'received_per_second'"},
      {header, "no measurements"},
      {header + "\n1,queue,,5,5\n0,queue,,5,5", "m.csv:3: '0' will not do for messaging_units"},
      {header + "\n1,hub,,5,5", "queue or topic"},
      {header + "\n1,topic,,5,5", "no subscriptions"},
      {header + "\n1,queue,2,5,5", "a queue has no subscriptions"},
      {header + "\n1,queue,,-5,5", "will not do"},
      {header + "\n1,queue,,0,0", "no traffic"},
      {header + "\n1,queue,,fast,5", "'fast'"},
      {header + "\n1,queue,,4.401,4.401", "ambiguous"},
      {header + ",size\n1,queue,,5,5,64", "64"},
      {header + ",cpu_percent\n1,queue,,5,5,0.7", "to 100"},
      {header + ",sql_filter\n1,topic,1,5,5,1", "did you mean sql_filters?"},
      {header + ",message_size\n1,queue,,5,5,10KB", "may mean size"},
      {header + ",Size (KB)\n1,queue,,5,5,10", "may mean size"},
      {header + ",CPU\n1,queue,,5,5,50", "may mean cpu_percent"},
      {header + ",sessions\n1,queue,,5,5,50", "may mean sessions_per_second"},
      {header + ",cpu_percent\n1,queue,,5,5,80%\n1,queue,,5,5,70\n1,queue,,5,5,120%", "m.csv:4: '120%'"},
      {too_many, "limit of 1000"}};
  for (const auto& [csv, message] : cases) {
    const ProgramResult result = printed(csv + "\n");
    EXPECT_EQ(result.exit_code, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(result.out, "");
  }
}

}  // namespace
}  // namespace brokersim::test
