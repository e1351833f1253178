#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "analysis/reports/folding.hpp"
#include "analysis/reports/history_csv.hpp"
#include "analysis/reports/json.hpp"
#include "analysis/reports/series.hpp"
#include "analysis/reports/summary.hpp"
#include "tests/analysis/story.hpp"

namespace brokersim {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public testing::Test, public Story {
 protected:
  /// One violation and one dead letter in `q`, and a copy in each of 1,000 subscriptions.
  void write_history() {
    const EntityId topic = add("t", Role::topic);
    for (int i = 1; i <= 1000; ++i)
      store(add("t/s" + std::to_string(i), Role::subscription, topic), message(1, 1));
    Copy& second = send(2);
    wait(2s);
    process(second);
    process(send(1));
    dead_letter(send(3), "poison");
    results = finish();
    verdicts = judge(std::vector{expectation("completed == 2"), expectation("latency_max < 1s")}, results);
  }

  RunFacts facts{9, "wide", "A \"test\"\033[2J", "ideal", {{"expiry", "lazy"}}};
  Results results;
  std::vector<Verdict> verdicts;
  std::ostringstream out;
};

TEST_F(Report, JsonHoldsMetricsEntitiesAndVerdicts) {
  write_history();
  write_json(out, facts, results, verdicts);
  auto json = nlohmann::json::parse(out.str());
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["seed"], 9);
  EXPECT_EQ(json["description"], facts.description);
  EXPECT_EQ(json["simulated_time"], 2);
  EXPECT_EQ(json["metrics"]["dead_lettered.poison"], 1);
  EXPECT_EQ(json["metrics"]["lost"], 0);
  EXPECT_FALSE(json["metrics"].contains("lost.expired"));
  EXPECT_EQ(json["entities"]["t"]["active"], 1000);
  EXPECT_EQ(json["entities"]["q/$DeadLetterQueue"]["active"], 1);
  EXPECT_FALSE(json["entities"]["t/s7"].contains("latency_mean"));
  EXPECT_EQ(json["expectations"][1]["passed"], false);
  EXPECT_EQ(json["expectations"][1]["left"], 2);
  EXPECT_EQ(json["assumptions"]["expiry"], "lazy");
  EXPECT_EQ(json["findings"][0]["kind"], "order_broken");
  EXPECT_EQ(json["findings"][0]["entity"], "q");
  EXPECT_EQ(json["findings"][0]["evidence"]["violations"], 1);
}

TEST_F(Report, TheSummaryFitsAScreenBesideItsFindings) {
  write_history();
  write_summary(out, facts, results, verdicts);
  for (const char* part :
       {"tier ideal", "ordering_violations 1 (send 1)", "order-1 #1 was processed after #2", "1 in q: poison",
        "t/s* x1,000", "FAIL  latency_max < 1s", "measured: 2 s", "expiry=lazy"}) {
    EXPECT_THAT(out.str(), HasSubstr(part));
  }
  EXPECT_THAT(out.str(), Not(HasSubstr("\033")));
  EXPECT_THAT(out.str(), HasSubstr("order_broken at q"));
  EXPECT_LE(std::ranges::count(out.str(), '\n'), 24 + 6 * std::ssize(results.findings));
  write_summary(out, facts, results, verdicts, true);
  EXPECT_THAT(out.str(), HasSubstr("\033[32mpass"));
}

TEST_F(Report, FoldingKeepsTheNumbersThatDoNotVary) {
  const std::vector ids{add("v2-leaf-1"), add("v2-root"), add("v2-leaf-10"), add("v2-leaf-3", Role::topic),
                        add("7")};
  std::vector<std::string> labels;
  for (const LikeEntities& group : fold_alike(finish(), ids)) labels.push_back(group.label());
  EXPECT_THAT(labels, testing::ElementsAre("v2-leaf-* x2", "v2-root", "v2-leaf-3", "7"));
}

TEST_F(Report, HistoryRowsAreExactAndStayText) {
  HistoryCsv csv(history, out);
  history.subscribe(csv);
  Message odd = message(4);
  odd.message_id = "=1+1";
  Copy& copy = store(queue, odd);
  wait(1'000'000s + 50ns);
  leave(copy, EventKind::dead_lettered, "@a, \"b\"");
  history.record({.kind = EventKind::refused, .error = Error::argument, .detail = "renew"});
  csv.flush();
  EXPECT_EQ(out.str(),
            "time,event,entity,message,category,index,sequence_number,delivery_count,client,detail\n"
            "0,enqueued,q,'=1+1,order-1,4,1,,,send\n"
            "1000000.00000005,dead_lettered,q,'=1+1,order-1,4,1,1,worker,\"'@a, \"\"b\"\"\"\n"
            "1000000.00000005,refused,,,,,,,,Argument; renew\n");
}

TEST_F(Report, ASteadySeriesStaysLevelAsItsBucketsWiden) {
  Series series(history, 1000);
  history.subscribe(series);
  dead_letter(store(queue, message(1)), "poison");
  store(queue, message(2));
  for (std::uint64_t index = 3; index < 1503; ++index) {
    Copy& copy = send(index);
    history.record({.kind = EventKind::worked, .entity = queue, .amount = 100});
    begin(copy);
    wait(250ms);
    end(copy);
    leave(copy, EventKind::completed);
    wait(750ms);
  }
  const std::vector<SeriesPoint> points = series.points();
  ASSERT_EQ(points.size(), 375U);  // 1,500 s does not fit 512 buckets of 2 s
  for (const SeriesPoint& point : points) {
    EXPECT_EQ(point.width, 4s);
    EXPECT_EQ(point.per_second[index_of(Counted::completed)], 1);
    EXPECT_NEAR(point.busy_handlers, 0.25, 1e-9);
  }
  write_csv(out, points);
  EXPECT_THAT(out.str(), HasSubstr("\n4,4,0,1,0,1,1,0,0,1,0,0,1,0.25,0.1\n"));
}

}  // namespace
}  // namespace brokersim
