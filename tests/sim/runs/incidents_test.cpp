// What the incidents' own expectations cannot say: orders of events, refusals at load, and findings.
#include <algorithm>
#include <filesystem>
#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"
#include "tests/support/simulate.hpp"

namespace brokersim::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

using Flags = std::vector<std::string>;

Flags variant(const std::string& name) { return name.empty() ? Flags{} : Flags{"--variant", name}; }

Simulated replay(const std::string& number, const std::string& name = "") {
  return simulate_with_history(incident(number), variant(name));
}

/// Pairs of `event` rows in which the greater number of `column` comes first.
int inverted_pairs(const Simulated& run, const std::string& event, const std::string& column) {
  std::vector<int> seen;
  int pairs = 0;
  for (const std::string& cell : run.column(event, column)) {
    const int number = std::stoi(cell.substr(cell.rfind('-') + 1));  // a message id ends in its number
    pairs += static_cast<int>(std::ranges::count_if(seen, [&](int earlier) { return earlier > number; }));
    seen.push_back(number);
  }
  return pairs;
}

std::string refusal(const std::string& yaml, const Flags& flags = {}) {
  const ProgramResult result = run_on("validate", yaml, flags);
  EXPECT_EQ(result.exit_code, 2);
  return result.err;
}

TEST(Incidents, EachFileNamesItsReportAndIsInTheManual) {
  const std::string manual = read_file(source_path("docs/incidents.md"));
  std::set<int> numbers;
  for (const auto& entry : fs::directory_iterator(source_path("scenarios/incidents"))) {
    const std::string name = entry.path().filename();
    numbers.insert(std::stoi(name));
    EXPECT_THAT(manual, HasSubstr(name));
    EXPECT_THAT(read_file(entry.path()), testing::StartsWith("# https://")) << name;
  }
  EXPECT_EQ(std::ssize(numbers), *numbers.rbegin());
}

TEST(Incidents, PrefetchGivesTheReportedHandlerOrders) {
  for (const auto& [name, handled, completed] :
       {std::tuple("fixed", "1111123", "123"), {"", "1213111", "231"}, {"prefetch-2", "1231111", "231"}}) {
    const Simulated run = replay("01", name);
    EXPECT_EQ(indices(run, "handler_started"), handled);
    EXPECT_EQ(indices(run, "completed"), completed);
  }
}

TEST(Incidents, ASessionThatIsClosedOrDroppedNeverRaisesTheDeliveryCount) {
  for (const char* number : {"02", "13a"})
    EXPECT_THAT(replay(number).column("handler_started", "delivery_count"), Each("1")) << number;
  EXPECT_THAT(replay("13a", "hang").times("dead_lettered"), testing::ElementsAre(10 * 60));
}

TEST(Incidents, ALateSendInvertsTheProducersOrderButNotTheBrokers) {
  const Simulated run = replay("03");
  EXPECT_EQ(inverted_pairs(run, "completed", "index"), 9);
  EXPECT_EQ(inverted_pairs(run, "completed", "sequence_number"), 0);
}

TEST(Incidents, CompetingConsumersReceiveInOrderAndLeaveTwoCustomersStale) {
  const auto stale_customers = [](const Simulated& run) {
    std::map<std::string, std::string> last_written;
    for (const HistoryRow& row : run.history) {
      if (row.at("event") == "completed") last_written[row.at("category")] = row.at("index");
    }
    return std::ranges::count_if(last_written, [](const auto& last) { return last.second != "10"; });
  };
  const Simulated run = replay("04");
  EXPECT_EQ(inverted_pairs(run, "delivered", "message"), 0);
  EXPECT_EQ(stale_customers(run), 2);
  EXPECT_EQ(stale_customers(replay("04", "fixed")), 0);
}

TEST(Incidents, PartitionKeysKeepNoOrderAcrossKeys) {
  EXPECT_GT(inverted_pairs(replay("06", "fixed"), "completed", "message"), 0);
}

TEST(Incidents, PastThePrefetchCliffTheHandlerIsBusyForEveryRun) {
  for (const auto& [name, end] :
       {std::pair("prefetch-7", 700), {"", 6384}, {"prefetch-20", 6412}, {"prefetch-20-skipping", 2639}}) {
    EXPECT_EQ(replay("07", name).times("handler_ended").back(), end) << name;
  }
}

TEST(Incidents, AbandoningKillsAMessageInHalfASecond) {
  EXPECT_EQ(replay("12").times("dead_lettered").front(), 60.5);
}

TEST(Incidents, OneReplicaDoesAllTheWorkOfAHotSession) {
  const std::vector<std::string> clients = replay("16").column("handler_started", "client");
  EXPECT_EQ(std::set(clients.begin(), clients.end()).size(), 1);
}

TEST(Incidents, EachCompleteIsThrottledFourTimes) {
  EXPECT_EQ(std::ranges::count(replay("17").column("throttled", "detail"), "settle"), 10 * 4);
}

TEST(Incidents, QuotasFillOnTime) {
  EXPECT_NEAR(replay("26").times("send_failed").front(), 5'242'880, 0.001);
  EXPECT_NEAR(replay("31").times("send_failed").front(), 6 * 60 + 104'857.6, 0.001);
}

TEST(Incidents, ASessionEntityThatForwardsIsRefusedByName) {
  EXPECT_THAT(refusal(incident("05"), {"--set", "topics.events.subscriptions.billing.requires_session=true"}),
              AllOf(HasSubstr("requires_session"), HasSubstr("forward_to"), HasSubstr("FWD-15")));
}

TEST(Incidents, An81stEndpointIsRefused) {
  EXPECT_THAT(refusal(incident("19"),
                      {"--set", "topics.events.subscriptions.one-more={rules: {a: types LIKE 'a%'}}"}),
              AllOf(HasSubstr("one-more"), HasSubstr("ENT-3")));
}

TEST(Incidents, ABatchAcrossPartitionsIsRefusedBeforeTheRun) {
  const Flags timed{"--set", "script=", "--set", "producers={shop: {to: orders, count: 10, batch: 5}}"};
  EXPECT_THAT(refusal(incident("23"), timed), AllOf(HasSubstr("orders"), HasSubstr("SEND-5")));
}

TEST(Incidents, ForwardingToOneselfIsRefusedAtLoad) {
  EXPECT_THAT(refusal(incident("30"), {"--set", "queues.error.forward_dead_lettered_messages_to=error"}),
              HasSubstr("FWD-18"));
}

/// The text of each finding, by kind.
std::map<std::string, std::string> findings_of(const std::string& number, const std::string& name = "") {
  Flags flags = variant(name);
  flags.insert(flags.end(), {"--json", "-"});
  const auto json = nlohmann::json::parse(run_on("run", incident(number), flags).out);
  std::map<std::string, std::string> texts;
  for (const auto& finding : json["findings"]) texts[finding["kind"].get<std::string>()] += finding.dump();
  return texts;
}

TEST(Incidents, AFindingNamesTheTrueCauseAndTheFixLeavesNone) {
  struct Row {
    std::string number;
    std::string kind;
    std::string says;
    std::string variant;
  };
  const std::vector<Row> rows{
      {"01", "order_broken", "consumers.runner.prefetch_count"},
      {"02", "endless_redelivery", "SESS-14"},
      {"03", "order_broken", "producers.sender.max_in_flight"},
      {"04", "order_broken", "queues.updates.requires_session"},
      {"05", "order_not_guaranteed", "events/billing forwards"},
      {"06", "order_broken", "partition_key"},
      {"07", "prefetch_lock_expiry", "consumers.listener.prefetch_count"},
      {"08", "prefetch_lock_expiry", "queues.jobs.lock_duration"},
      {"09", "prefetch_lock_expiry", "pauses"},
      {"10a", "lock_too_short", "CLI-21"},
      {"10b", "lock_too_short", "CLI-21"},
      {"11", "prefetch_lock_expiry", "consumers.function.prefetch_count"},
      {"11", "hoarding", "consumers.function.prefetch_count", "ten-instances"},
      {"12", "rapid_abandon", "retry_later"},
      {"13a", "endless_redelivery", "SESS-15"},
      {"13b", "stalled_consumer", "unsettled"},
      {"14", "idle_session_slots", "consumers.processor.session_idle_timeout"},
      {"15", "starved_sessions", "consumers.processor.release_session_after"},
      {"16", "hot_session", "tenant-1"},
      {"17", "throttling", "settle 40"},
      {"18a", "lock_too_short", "throttled"},
      {"18b", "throttling", "management calls"},
      {"19", "throttling", "filters"},
      {"20", "throttling", "premium"},
      {"21", "swallowed_retry", "keep_message_id"},
      {"22b", "swallowed_retry", "message_id"},
      {"24b", "stranded_deferred", "consumers.engine.recover_deferred_every"},
      {"25", "stranded_deferred", "consumers.function.recover_deferred_every"},
      {"26", "quota_full", "scheduled messages"},
      {"27b", "expired", "orders/work"},
      {"28", "forwarding_failed", "MaxTransferHopCountExceeded"},
      {"31", "quota_full", "events/temporary"},
      {"32", "quota_full", "workflows"},
      {"33", "default_rule_leak", "orders/refunds"},
      {"34a", "rule_never_matched", "version-2"},
      {"34a", "unrouted", "50 messages"},
      {"34b", "rule_never_matched", "error 50 times"},
      {"34b", "rule_never_matched", "error 50 times", "no-dead-letters"},
  };
  for (const Row& row : rows) {
    EXPECT_THAT(findings_of(row.number, row.variant)[row.kind], HasSubstr(row.says)) << row.number;
    EXPECT_THAT(findings_of(row.number, "fixed"), testing::IsEmpty()) << row.number;
  }
}

TEST(Incidents, NoRemedyAsksForWhatIsThereOrCannotBeHad) {
  EXPECT_THAT(findings_of("28").at("nothing_processed"), Not(HasSubstr("Add a consumer")));
  EXPECT_THAT(findings_of("10b").at("lock_too_short"), Not(HasSubstr("rows.lock_duration")));
  EXPECT_THAT(findings_of("11").at("prefetch_lock_expiry"), Not(HasSubstr("jobs.lock_duration")));
}

}  // namespace
}  // namespace brokersim::test
