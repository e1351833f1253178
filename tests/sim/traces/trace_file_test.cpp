#include "sim/traces/trace_file.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"

namespace brokersim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Formula formula(std::string_view text) {
  return {std::get<sql::Expression>(sql::Expression::compile(text)), {"scenario.yaml", 7}};
}

std::vector<TraceRow> read_all(const OpenTrace& open) {
  std::vector<TraceRow> rows;
  const auto source = open();
  for (TraceRow row; source->next(row);) rows.push_back(row);
  return rows;
}

template <class T>
std::vector<T> each(const std::vector<TraceRow>& rows, T TraceRow::* field) {
  std::vector<T> values;
  for (const TraceRow& row : rows) values.push_back(row.*field);
  return values;
}

std::string many_rows(int count) {
  std::string text = "time,id\n";
  for (int row = 0; row < count; ++row) text += std::to_string(row) + ",42\n";
  return text;
}

class TraceFile : public testing::Test {
 protected:
  OpenTrace prepare(std::string_view text) {
    test::write_file(spec.file, text);
    return prepare_trace(spec);
  }
  std::vector<TraceRow> replay(std::string_view text) { return read_all(prepare(text)); }
  std::vector<Duration> offsets(std::string_view text) { return each(replay(text), &TraceRow::offset); }

  void expect_refusal(std::string_view text, const std::string& message) {
    EXPECT_THAT([&] { prepare(text); }, testing::ThrowsMessage<BadInput>(HasSubstr(message)));
  }

  test::TemporaryFolder folder;
  TraceSpec spec{folder / "t.csv", {"scenario.yaml", 5}};
};

TEST_F(TraceFile, EvaluatesTimeCategoryAndSize) {
  spec.time = formula("end_time - duration");
  spec.category = formula("app + '/' + func");
  spec.size = formula("kb * 1024");
  const auto rows = replay("app,func,End-Time,duration,kb\na,f,12.5,2.5,2\nb,,11.25,1,\n");
  EXPECT_THAT(each(rows, &TraceRow::offset), ElementsAre(0ms, 250ms));
  EXPECT_THAT(each(rows, &TraceRow::category), ElementsAre("a/f", ""));
  EXPECT_THAT(each(rows, &TraceRow::size), ElementsAre(2_KB, std::nullopt));
}

TEST_F(TraceFile, MakesEachColumnAProperty) {
  const auto rows = replay("time,Order Id,paid\n0,007,true\n1,12,\n");
  for (const char* name : {"order id", "order_id", "OrderId"})
    EXPECT_EQ(rows.at(1).properties.text(name), "12");
  EXPECT_THAT(rows.at(0).properties.find("paid"), testing::Pointee(Value(true)));
  EXPECT_EQ(rows.at(1).properties.find("paid"), nullptr);
}

TEST_F(TraceFile, SortsRowsAndKeepsTheOrderOfTies) {
  spec.category = formula("id");
  std::string text = "time,id\n";
  for (int id = 0; id < 100; ++id) text += (id < 50 ? "3," : "-1,") + std::to_string(id) + "\n";
  const auto rows = replay(text);
  ASSERT_EQ(rows.size(), 100);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    EXPECT_EQ(rows[at].category, std::to_string((at + 50) % 100));
    EXPECT_EQ(rows[at].offset, at < 50 ? 0s : 4s);
  }
}

TEST_F(TraceFile, KeepsTimesExact) {
  EXPECT_THAT(offsets("TIMESTAMP\n2025-12-31 23:59:59.9999999\n2026-01-01 00:00:00.0000002\n"),
              ElementsAre(0ns, 300ns));
  EXPECT_THAT(offsets("time\n1700000000.1\n1700000000.300001\n"), ElementsAre(0us, 200'001us));
}

TEST_F(TraceFile, AppliesTheSpeedOnEveryReplay) {
  spec.speed = 4;
  const OpenTrace open = prepare("time\n10\n11\n18\n");
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(each(read_all(open), &TraceRow::offset), ElementsAre(0ms, 250ms, 2s));
  }
}

TEST_F(TraceFile, NamesCategoriesAsWritten) {
  spec.category = formula("version");
  EXPECT_THAT(each(replay("time,version\n0,1.1\n1,1.10\n2,\n"), &TraceRow::category),
              ElementsAre("1.1", "1.10", ""));
}

TEST_F(TraceFile, LetsALateRowDecideTypes) {
  const auto rows = replay(many_rows(5000) + "5000.5,4f\n");
  ASSERT_EQ(rows.size(), 5001);
  EXPECT_EQ(rows.front().properties.text("id"), "42");
  EXPECT_EQ(rows.back().offset, 5'000'500ms);
}

TEST_F(TraceFile, ListsTheColumnsWhenOneIsMissing) {
  expect_refusal("at,id\n1,2\n", "has no column 'time': its columns are at, id");
  spec.category = formula("custmer");
  expect_refusal("time,customer\n1,2\n", "scenario.yaml:7: ");
  expect_refusal("time,customer\n1,2\n", "did you mean customer?");
}

TEST_F(TraceFile, NamesTheBadRow) {
  expect_refusal("time\n", "the trace has no rows");
  expect_refusal("time,id\n1,a\n,b\n", "t.csv:3: `time: time` has no value");
  expect_refusal(many_rows(5000) + "n/a,42\n", "t.csv:5002: 'n/a' in column 'time' is neither");
  expect_refusal("time\n03/04/2026 10:00\n", "the order of day and month is ambiguous");
  expect_refusal("time\n2026-01-01T10:00Z\n2026-01-01T11:00\n", "all with a zone or all without");
  expect_refusal("time;id\n0.5;a\n0,7;b\n", "another decimal mark");
  expect_refusal("time\n1700000000000\n", "milliseconds");
  expect_refusal("time\n1700-01-01\n2200-01-01\n", "292 years");
  spec.size = formula("100 / parts");
  expect_refusal("time,parts\n1,2\n2,-1\n", "t.csv:3: `size: 100 / parts` gives -100");
  expect_refusal("time,parts\n1,2\n2,0\n", "t.csv:3: `size: 100 / parts` fails");
  expect_refusal("time,parts\n1,2\n2,two\n", "t.csv:3: 'two' in column 'parts'");
}

TEST_F(TraceFile, ReportsAMissingFileWhereItIsNamed) {
  EXPECT_THAT([&] { prepare_trace(spec); },
              testing::ThrowsMessage<BadInput>(HasSubstr("scenario.yaml:5: cannot read")));
}

}  // namespace
}  // namespace brokersim
