#include <csignal>
#include <thread>

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace brokersim::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

class SweepTest : public testing::Test {
 protected:
  SweepTest() {
    folder.write("s.yaml", R"(
params: {calls: 1, time: {exponential: 10ms}, messages: 50, rate: 50/s}
variants: {one: {calls: 1}, four: {calls: 4}}
queues: {q: {}}
producers: {p: {to: q, rate: $rate, count: $messages}}
consumers: {c: {from: q, max_concurrent_calls: $calls, processing: $time}}
expect: [completed == 50]
)");
  }

  ProgramResult sweep(const Words& flags, const std::string& out = "out") {
    return run_program(Words{"sweep", "s.yaml", "--out", out} + flags, {folder.path()});
  }
  Json json(const Words& flags) { return Json::parse(sweep(flags + Words{"--json", "-"}).out); }
  std::string table(const std::string& out = "out") { return read_file(folder / out / "results.csv"); }
  Words lines() { return absl::StrSplit(table(), '\n', absl::SkipEmpty()); }

  /// For tables without quotes.
  Words column(const std::string& name) {
    const Words header = absl::StrSplit(lines()[0], ',');
    const auto place = static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
    Words cells;
    for (const std::string& line : lines()) cells.push_back(Words(absl::StrSplit(line, ',')).at(place));
    return {cells.begin() + 1, cells.end()};
  }

  std::vector<fs::path> stored(const std::string& out = "out") {
    std::vector<fs::path> files;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder / out / "runs", absent)) {
      if (entry.path().extension() == ".run") files.push_back(entry.path());
    }
    return files;
  }

  TemporaryFolder folder;
  Words grid{"--vary", "calls=1,2", "--vary", "messages=50,70", "--replications", "3"};
};

TEST_F(SweepTest, RowsAreInOrderAndAgreeWithRun) {
  EXPECT_EQ(sweep({"--vary", "variant", "--vary", "messages=50,70", "--seed", "7", "--replications", "2"})
                .exit_code,
            0);
  EXPECT_THAT(lines()[0], StartsWith("variant,messages,seed,created,"));
  EXPECT_THAT(column("variant"), ElementsAre("one", "one", "one", "one", "four", "four", "four", "four"));
  EXPECT_THAT(column("seed"), ElementsAre("7", "8", "7", "8", "7", "8", "7", "8"));
  EXPECT_EQ(column("completed"), column("messages"));
  EXPECT_THAT(column("failed_expectations"), ElementsAre("0", "0", "1", "1", "0", "0", "1", "1"));
  const Json last = Json::parse(
      run_program({"run", "s.yaml", "--variant=four", "--set=messages=70", "--seed=8", "--json=-"},
                  {folder.path()})
          .out);
  EXPECT_EQ(column("fingerprint").back(), last["fingerprint"].get<std::string>());
  EXPECT_EQ(std::stod(column("latency_mean").back()), last["metrics"]["latency_mean"].get<double>());
}

TEST_F(SweepTest, TheTableIsTheSameWithAnyJobsOrShards) {
  sweep(grid + Words{"--jobs", "1"});
  ASSERT_EQ(lines().size(), 13);
  sweep(grid + Words{"--jobs", "2"}, "two");
  EXPECT_EQ(table("two"), table());
  for (const char* shard : {"5/5", "1/5", "2/5", "3/5", "4/5"})
    EXPECT_EQ(sweep(grid + Words{"--shard", shard}, "shards").exit_code, 0);
  EXPECT_FALSE(fs::exists(folder / "shards/results.csv"));
  EXPECT_THAT(sweep(grid, "shards").out, HasSubstr("0 new, 12 reused"));
  EXPECT_EQ(table("shards"), table());
}

TEST_F(SweepTest, AKilledSweepResumes) {
  const Words flags{"--set", "messages=5000", "--replications", "200", "--jobs", "1"};
  Words words = Words{BROKERSIM_PROGRAM, "sweep", folder / "s.yaml", "--out", folder / "killed"} + flags;
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  pid_t victim = 0;
  ASSERT_EQ(posix_spawn(&victim, argv[0], nullptr, nullptr, argv.data(), environ), 0);
  while (stored("killed").size() < 3) {
    ASSERT_EQ(waitpid(victim, nullptr, WNOHANG), 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(victim, SIGKILL);
  waitpid(victim, nullptr, 0);
  EXPECT_THAT(sweep(flags, "killed").out, testing::Not(HasSubstr(" 0 reused")));
  sweep(flags);
  EXPECT_EQ(table("killed"), table());
}

TEST_F(SweepTest, ADamagedResultIsRunAgain) {
  sweep(grid);
  const std::string before = table();
  const std::vector<fs::path> files = stored();
  std::string altered = read_file(files[0]);
  altered[altered.find("\"created\",") + 10] = '9';
  write_file(files[0], altered);
  write_file(files[1], read_file(files[1]).substr(0, 100));
  write_file(files[2], "");
  write_file(files[3], read_file(files[4]));
  EXPECT_THAT(sweep(grid).out, HasSubstr("4 new, 8 reused"));
  EXPECT_EQ(table(), before);
}

TEST_F(SweepTest, ResultsFollowContentsAndNotPlaces) {
  const std::string scenario = "include: [q.yaml]\nproducers: {p: {to: q, trace: {file: t.csv, time: at}}}\n";
  for (const fs::path place : {".", "moved"}) {
    folder.write(place / "s.yaml", scenario + "# in " + place.string());
    folder.write(place / "q.yaml", "queues: {q: {}}");
    folder.write(place / "t.csv", "at\n1\n2\n");
  }
  EXPECT_THAT(sweep({}).out, HasSubstr("1 new"));
  EXPECT_THAT(run_program({"sweep", "s.yaml", "--out", "../out"}, {folder / "moved"}).out,
              HasSubstr("0 new"));
  folder.write("t.csv", "at\n1\n3\n");
  EXPECT_THAT(sweep({}).out, HasSubstr("1 new"));
  folder.write("q.yaml", "queues: {q: {lock_duration: 10s}}");
  EXPECT_THAT(sweep({}).out, HasSubstr("1 new"));
  EXPECT_THAT(sweep({"--replications", "3"}).out, HasSubstr("2 new, 1 reused"));
  EXPECT_THAT(sweep({"--seed", "3"}).out, HasSubstr("0 new"));
}

TEST_F(SweepTest, APlatformAndItsProfilesAreInTheKey) {
  const auto platform = [&](const char* latency) {
    folder.write("p.xml", fmt::format(R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
<host id="a" speed="1Gf" speed_file="speed.txt"/><host id="b" speed="1Gf"/>
<link id="l" bandwidth="1MBps" latency="{}"/><route src="a" dst="b"><link_ctn id="l"/></route>
</zone></platform>)",
                                      latency));
  };
  const Words flags{"--set", "platform={file: p.xml, broker_host: b}"};
  platform("1ms");
  folder.write("speed.txt", "0 1\n");
  EXPECT_EQ(sweep(flags).exit_code, 0);
  EXPECT_THAT(sweep(flags).out, HasSubstr("0 new"));
  platform("2ms");
  EXPECT_THAT(sweep(flags).out, HasSubstr("1 new"));
  folder.write("speed.txt", "0 0.5\n");
  EXPECT_THAT(sweep(flags).out, HasSubstr("1 new"));
}

TEST_F(SweepTest, AnotherBuildReusesNothing) {
  sweep({});
  const auto sweep_by = [&](const std::string& name, const std::string& extra_bytes) {
    fs::permissions(folder.write(name, read_file(BROKERSIM_PROGRAM) + extra_bytes), fs::perms::owner_all);
    const std::string command =
        fmt::format("cd '{}' && ./{} sweep s.yaml --out out >log", folder.path().string(), name);
    EXPECT_EQ(std::system(command.c_str()), 0);
    return read_file(folder / "log");
  };
  EXPECT_THAT(sweep_by("same", ""), HasSubstr("0 new"));
  EXPECT_THAT(sweep_by("other", "!"), HasSubstr("1 new"));
}

TEST_F(SweepTest, AFailedRunIsReportedAndTheRestAreKept) {
  const Words flags{"--set", "duration=1s", "--set", "producers.p.count=null", "--vary", "rate=max,5/s"};
  const ProgramResult first = sweep(flags);
  EXPECT_EQ(first.exit_code, 3);
  EXPECT_THAT(first.err, HasSubstr("--set rate=max --seed 1"));
  EXPECT_THAT(lines().at(1), testing::AllOf(StartsWith("max,1,,,"), HasSubstr("p -> q")));
  EXPECT_THAT(lines().at(2), testing::EndsWith(","));
  EXPECT_THAT(sweep(flags).out, HasSubstr("1 new, 1 reused"));
  EXPECT_EQ(json(flags)["failures"].size(), 1);
}

TEST_F(SweepTest, ValuesKeepTheirCommasAndStayText) {
  EXPECT_EQ(
      sweep({"--vary", "time={uniform: [1ms, 2ms]}, 3ms", "--vary", R"(description==1+1,"a\",b")"}).exit_code,
      0);
  EXPECT_THAT(lines(), ElementsAre(StartsWith("time,description,seed,"),
                                   StartsWith(R"("{uniform: [1ms, 2ms]}",'=1+1,1,)"), testing::_, testing::_,
                                   StartsWith(R"(3ms,"""a\"",b""",1,)")));
  folder.write(
      "s.yaml",
      "params: {sent: 1}\nqueues: {q: {}}\nproducers: {p: {to: q, count: 1, properties: {x: $sent}}}");
  sweep({"--vary", "sent=-2.5"});
  EXPECT_THAT(column("params.sent"), ElementsAre("-2.5"));
}

TEST_F(SweepTest, BadInputIsRefusedBeforeAnyRun) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--vary", "calls=1,2,many"}, "the point calls=many"},
      {{"--vary", "cals=1,2"}, "cals"},
      {{"--vary", "variant=one,two"}, "no variant 'two'"},
      {{"--vary", "calls"}, "workers=1,2,4"},
      {{"--vary", "calls=1,,2"}, "empty"},
      {{"--vary", "calls=1,2,1"}, "twice"},
      {{"--vary", "messages=500,1,000"}, "1000"},
      {{"--vary", "time={uniform: [1ms, 2ms}"}, "no partner"},
      {{"--vary", "seed=1,2"}, "--replications"},
      {{"--vary", "calls=1,2", "--set", "params.calls=3"}, "another flag"},
      {{"--vary", "variant", "--variant", "one"}, "another flag"},
      {{"--vary", "calls=1,2", "--replications", "50001"}, "limit of 100000"},
      {{"--seed", "9223372036854775807", "--replications", "2"}, "lower --seed"},
      {{"--shard", "0/2"}, "from 1 to N"},
      {{"--shard", "1/2", "--json", "-"}, "whole sweep"},
      {{"--sbatch=--time=1"}, "add --slurm"},
      {{"--slurm", "--sbatch=-p short"}, "its own flag"},
      {{"--slurm", "--sbatch=--array=1-2"}, "--tasks"}};
  for (const auto& [flags, message] : cases) {
    const ProgramResult result = sweep(flags);
    EXPECT_EQ(result.exit_code, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(SweepTest, OtherFilesInTheFolderAreKept) {
  for (const char* name : {"out/results.csv", "out/notes.txt", "out/runs/1.run"}) folder.write(name, "mine");
  EXPECT_EQ(sweep({}).exit_code, 2);
  EXPECT_EQ(table(), "mine");
  fs::remove(folder / "out/results.csv");
  EXPECT_EQ(sweep({}).exit_code, 0);
  EXPECT_EQ(read_file(folder / "out/notes.txt") + read_file(folder / "out/runs/1.run"), "minemine");
  EXPECT_EQ(sweep({"--json", "out/results.csv"}).exit_code, 2);
  EXPECT_EQ(sweep({}, "s.yaml").exit_code, 2);
}

TEST_F(SweepTest, WithoutSlurmItSaysSo) {
  const ProgramResult result = run_program({"sweep", "s.yaml", "--out", "out", "--slurm"},
                                           {folder.path(), {"PATH=" + folder.path().string()}});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.err, HasSubstr("sbatch was not found"));
}

TEST_F(SweepTest, KeysAreRankedByTheirEffect) {
  // With calls to spare, latency is the processing time and a fixed number of trips.
  const Json effects = json({"--set", "calls=100", "--vary", "latency=1ms,2ms", "--vary",
                             "time=50ms,10ms,20ms"})["effects"]["latency_mean"];
  EXPECT_EQ(effects[0]["key"], "time");
  EXPECT_EQ(effects[0]["lowest"], "10ms");
  EXPECT_NEAR(effects[0]["swing"].get<double>(), 0.040, 1e-6);
  EXPECT_EQ(effects[1]["highest"], "2ms");
}

// With calls to spare nothing waits, so the true mean latency is that of the processing time.
TEST_F(SweepTest, IntervalsCoverTheTrueMean) {
  int covered = 0;
  for (int experiment = 0; experiment < 200; ++experiment) {
    const Json latency = json({"--set", "calls=50", "--replications", "4", "--seed",
                               std::to_string(1 + 4 * experiment)})["points"][0]["metrics"]["latency_mean"];
    covered += std::abs(latency["mean"].get<double>() - 0.010) <= latency["half_width"].get<double>() ? 1 : 0;
  }
  RecordProperty("covered", covered);
  EXPECT_GE(covered, 180);
  EXPECT_LE(covered, 198);
}

}  // namespace
}  // namespace brokersim::test
