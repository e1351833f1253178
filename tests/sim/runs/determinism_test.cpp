#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/scenario/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

namespace fs = std::filesystem;

TEST(Determinism, OneSeedGivesTheSameBytesAnywhere) {
  const TemporaryFolder here;
  const TemporaryFolder there;
  for (const std::string name : {"sequential-convoy.yaml", "replay.yaml"}) {
    const fs::path scenario = source_path("scenarios") / name;
    const auto run = [&](const fs::path& path, const TemporaryFolder& folder,
                         const std::vector<std::string>& environment) {
      const ProgramResult result =
          run_program({"run", path, "--json", "r.json", "--history", "h.csv", "--series", "s.csv"},
                      {folder.path(), environment});
      EXPECT_EQ(result.exit_code, 0) << result.err;
      return read_file(folder / "r.json") + read_file(folder / "h.csv") + read_file(folder / "s.csv");
    };
    EXPECT_TRUE(run(scenario, here, {"LC_ALL=C", "TZ=UTC"}) ==
                run(fs::relative(scenario, there.path()), there, {"LC_ALL=de_DE.UTF-8", "TZ=Asia/Tokyo"}));
  }
}

const std::string orders = R"(
duration: 30s
latency: {exponential: 5ms}
queues: {orders: {requires_session: true}, other: {lock_duration: 5s}}
categories: {order: {active: 5, length: {uniform: [1, 4]}}, tenant: {count: 3}}
producers:
  shop: {to: orders, categories: order, rate: 20/s, properties: {n: {uniform: [1, 9]}}}
consumers:
  workers: {from: orders, session_idle_timeout: 1s, processing: {exponential: 50ms}, handler: [{chance: 0.2, do: abandon}]}
  others: {from: other, processing: {exponential: 1s}, max_concurrent_calls: 50}
)";

std::vector<HistoryRow> story_of_orders(const std::vector<std::string>& flags) {
  std::vector<HistoryRow> rows = simulate_with_history(orders, flags).history;
  std::erase_if(rows, [](const HistoryRow& row) {
    return row.at("entity") != "orders" || std::stod(row.at("time")) > 30;
  });
  return rows;
}

TEST(Determinism, AnUnrelatedProducerChangesNothingForTheOthers) {
  const auto alone = story_of_orders({});
  EXPECT_GT(alone.size(), 3000);
  EXPECT_TRUE(alone ==
              story_of_orders({"--set", "producers.another={to: other, categories: tenant, rate: 30/s}"}));
  EXPECT_FALSE(alone == story_of_orders({"--seed", "2"}));
}

/// Runs a file's variants, each of which must pass, and returns their lines of the table.
std::string fingerprints_of(const std::string& name) {
  std::vector<std::string> variants = ScenarioFile(source_path(name)).variants();
  if (variants.empty()) variants.emplace_back();
  std::string lines;
  for (const std::string& variant : variants) {
    const ProgramResult result =
        run_program({"run", name, "--variant", variant, "--json", "-"}, {source_path()});
    EXPECT_EQ(result.exit_code, 0) << name << " " << variant << "\n" << result.err;
    if (result.out.empty()) continue;
    lines += name + "," + variant + "," +
             nlohmann::json::parse(result.out)["fingerprint"].get<std::string>() + "\n";
  }
  return lines;
}

// After a change that is meant to alter histories: BROKERSIM_REPIN=1 ./dev test
TEST(Determinism, EveryShippedScenarioPassesWithItsPinnedFingerprint) {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(source_path("scenarios"))) {
    if (entry.path().extension() == ".yaml") names.insert(fs::relative(entry.path(), source_path()));
  }
  std::string table = "scenario,variant,fingerprint\n";
  for (const std::string& name : names) table += fingerprints_of(name);
  const fs::path pinned = source_path("tests/sim/runs/fingerprints.csv");
  if (std::getenv("BROKERSIM_REPIN") != nullptr) write_file(pinned, table);
  EXPECT_EQ(table, read_file(pinned));
}

TEST(Determinism, TheRealFunctionsTraceLosesTheCallsThatOutlastRenewal) {
  const fs::path trace = source_path("../shared/samples/traces/azure-functions-2021-sample200.csv");
  if (!fs::exists(trace)) GTEST_SKIP() << "the samples are absent";
  // The last renewal starts at 100 s, so the lock ends at 160 s (CLI-4, CLI-5).
  int too_long = 0;
  std::istringstream rows(read_file(trace));
  std::string row;
  for (std::getline(rows, row); std::getline(rows, row);)
    too_long += std::stod(row.substr(row.rfind(',') + 1)) >= 160 ? 1 : 0;
  const Simulated run = simulate(R"(
queues: {calls: {}}
consumers: {c: {from: calls, max_concurrent_calls: 256, max_auto_lock_renewal_duration: 2m, processing: {expression: duration}}}
producers: {p: {to: calls, trace: {time: end_timestamp - duration, file: )" +
                                 trace.string() + "}}}");
  EXPECT_EQ(run["dead_lettered"], too_long);
  EXPECT_EQ(run["completed"], 199 - too_long);
}

}  // namespace
}  // namespace brokersim::test
