#include "sim/traces/trace_file.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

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

std::string gzipped(const std::string& text) {
  const test::TemporaryFolder folder;
  gzFile file = gzopen((folder / "t.gz").c_str(), "wb1");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return test::read_file(folder / "t.gz");
}

class TraceFile : public testing::Test {
 protected:
  OpenTrace prepare(std::string_view text) {
    test::write_file(spec.file, text);
    return prepare_trace(spec).open;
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
  expect_refusal(many_rows(5000) + "n/a,42\n", "t.csv:5002: 'n/a' in column 'time' is not a number");
  expect_refusal("time\n03/04/2026 10:00\n", "`date_order: day_first`");
  expect_refusal("time\n2026-01-01T10:00Z\n2026-01-01T11:00\n", "all with a zone or all without");
  expect_refusal("time;id\n0.5;a\n0,7;b\n", "another decimal mark");
  expect_refusal("time\n1700000000000\n", "state the trace's `unit`");
  expect_refusal("time\n1700-01-01\n2200-01-01\n", "292 years");
  spec.size = formula("100 / parts");
  expect_refusal("time,parts\n1,2\n2,-1\n", "t.csv:3: `size: 100 / parts` gives -100");
  expect_refusal("time,parts\n1,2\n2,0\n", "t.csv:3: `size: 100 / parts` fails");
  expect_refusal("time,parts\n1,2\n2,two\n", "t.csv:3: 'two' in column 'parts'");
}

TEST_F(TraceFile, KeepsEveryDigitOfAnEpochTime) {
  EXPECT_THAT(offsets("time\n1772442000.000000001\n1772442001.5\n"), ElementsAre(0ns, 1'499'999'999ns));
  EXPECT_THAT(offsets("time;id\n-1,25;a\n2;b\n"), ElementsAre(0ms, 3250ms));
  spec.unit = TimeUnit::ms;
  EXPECT_THAT(offsets("time\n1772442000001\n1772442000003.000007\n"), ElementsAre(0ns, 2'000'007ns));
  spec.unit = TimeUnit::ns;
  EXPECT_THAT(offsets("time\n1772442000000000001\n1772442000000000004\n"), ElementsAre(0ns, 3ns));
  spec.time = formula("done - took");
  EXPECT_THAT(offsets(R"({"done": "1772442000000000009", "took": 8}
                         {"done": 1772442000000000009, "took": 1})"),
              ElementsAre(0ns, 7ns));
  spec.unit = TimeUnit::d;
  EXPECT_THAT(offsets("done,took\n46083.5,0\n46083.75,0\n"), ElementsAre(0h, 6h));
  expect_refusal("done,took\n1772442000000000009,0\n", "t.csv:2: `time: done - took` gives");
}

TEST_F(TraceFile, AsksWhetherNumbersAreSerialDates) {
  const std::string serials = "time\n46125.3125\n46125.4375\n";
  expect_refusal(serials, "`unit: s` or `unit: d`");
  EXPECT_THAT(offsets("time\n46125.312\n46125.437\n"), ElementsAre(0ms, 125ms));
  spec.is_unit_given = true;
  EXPECT_THAT(offsets(serials), ElementsAre(0ms, 125ms));
  spec.unit = TimeUnit::d;
  EXPECT_THAT(offsets(serials), ElementsAre(0h, 3h));
}

TEST_F(TraceFile, SettlesTheOrderOfDayAndMonth) {
  const std::string text = "time\n03/04/2026 10:00\n04/04/2026 10:00\n";
  expect_refusal(text, "t.csv:2: '03/04/2026 10:00' in column 'time' is ambiguous");
  EXPECT_THAT(offsets("time\n12.4.2026\n13.4.2026\n"), ElementsAre(0h, 24h));
  EXPECT_THAT(offsets("time\n\"4/12/2026, 12:30:00.5 AM\"\n\"4/13/2026, 1:30:00.5 PM\"\n"),
              ElementsAre(0h, 37h));
  EXPECT_THAT(offsets("time\n4/12/2026 12:30\u202FAM\n4/13/2026\u00A01:30\u00A0PM\u00A0UTC\n"),
              ElementsAre(0h, 37h));
  expect_refusal("time\n13/04/2026\n04/14/2026\n",
                 "t.csv:3: '04/14/2026' in column 'time' has its month first");
  spec.date_order = DateOrder::day_first;
  EXPECT_THAT(offsets(text), ElementsAre(0h, 24h));
  spec.date_order = DateOrder::month_first;
  EXPECT_THAT(offsets(text), ElementsAre(0h, 31 * 24h));
  expect_refusal("time\n13/04/2026\n", "make `date_order` agree");
}

TEST_F(TraceFile, ReadsJsonLines) {
  const auto rows = replay(
      "\xEF\xBB\xBF"
      R"({"time": "2026-03-02T09:00:01Z", "order": {"id": " 7 ", "paid": true}, "kb": 2, "tags": [1, {"a": []}]})"
      "\r\n\r\n"
      R"({"kb": 0.5, "order": null, "Time": "2026-03-02T09:00:00Z", "name": "Zo\u00eb \"Z\""})");
  ASSERT_THAT(each(rows, &TraceRow::offset), ElementsAre(0s, 1s));
  EXPECT_EQ(rows[0].properties.text("name"), "Zoë \"Z\"");
  EXPECT_EQ(rows[0].properties.find("order.id"), nullptr);
  for (const char* name : {"order.id", "order_id", "OrderId"}) EXPECT_EQ(rows[1].properties.text(name), "7");
  EXPECT_THAT(rows[1].properties.find("order.paid"), testing::Pointee(Value(true)));
  EXPECT_THAT(rows[1].properties.find("kb"), testing::Pointee(Value(2.0)));
  EXPECT_EQ(rows[1].properties.text("tags"), R"([1, {"a": []}])");
}

TEST_F(TraceFile, FindsAJsonKeyThatComesLate) {
  std::string text;
  for (int row = 0; row < 2000; ++row) text += "{\"time\": 1}\n";
  EXPECT_EQ(replay(text + R"({"time": 2, "late": "x"})").back().properties.text("late"), "x");
}

TEST_F(TraceFile, NamesTheBadJsonLine) {
  std::string wide = "{\"time\": 1";
  for (int key = 0; key < 1000; ++key) wide += ", \"k" + std::to_string(key) + "\": 1";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"time": 2)", "the JSON object does not end on its line"},
      {R"({"time": 2} {"time": 3})", "not valid JSON at character 13"},
      {R"({'time': 2})", "not valid JSON at character 2"},
      {R"({"time": 2, "TIME": 3})", "the key 'TIME' is repeated"},
      {R"({"id": 2})", "`time: time` has no value"},
      {R"({"time": "n/a"})", "'n/a' in column 'time' is not a number"},
      {"7", "this line is not a JSON object"},
      {"{\"a\": " + std::string(100'000, '['), "values nest deeper than the limit of 64"},
      {wide + "}", "there are more columns than the limit of 1000"},
  };
  for (const auto& [line, message] : cases) expect_refusal("{\"time\": 1}\n\n" + line, "t.csv:3: " + message);
  expect_refusal("[\n{\"time\": 1}\n]\n", "t.csv:1: this is a JSON array");
}

TEST_F(TraceFile, UnpacksGzip) {
  EXPECT_THAT(offsets(gzipped("{\"time\": 1}\n{\"time\": 3}")), ElementsAre(0s, 2s));
  EXPECT_THAT(offsets(gzipped("time\n1\n2") + gzipped("0\n30\n")), ElementsAre(0s, 19s, 29s));
  EXPECT_EQ(offsets(gzipped(many_rows(150'000))).back(), 149'999s);
  expect_refusal(gzipped("time\n" + std::string(5'000'000, '1')),
                 "t.csv:2: the line is longer than the limit");
}

TEST_F(TraceFile, RefusesGzipThatIsCutShortOrDamaged) {
  const std::string whole = gzipped(many_rows(20));
  for (std::size_t size = 2; size < whole.size(); ++size)
    expect_refusal(whole.substr(0, size), "is cut short");
  std::string wrong_checksum = whole;
  wrong_checksum[whole.size() - 6] ^= 1;
  expect_refusal(wrong_checksum, "t.csv: the gzip file is damaged");
  expect_refusal(whole + "X" + gzipped("20,42\n").substr(1), "t.csv: the gzip file is damaged");
}

TEST_F(TraceFile, CutsAWindow) {
  spec.speed = 2;
  for (const char* text : {"time\n100\n103\n105\n108\n109\n", "time\n108\n105\n109\n100\n103\n"}) {
    spec.from = 2s;
    spec.until = 8s;
    EXPECT_THAT(offsets(text), ElementsAre(500ms, 1500ms));
    spec.from = Time(105s);
    spec.until = Time(109s);
    EXPECT_THAT(offsets(text), ElementsAre(0ms, 1500ms));
    spec.until = 5s;
    expect_refusal(text, "scenario.yaml:5: no row lies in the window");
  }
}

TEST_F(TraceFile, LoopsAfterTheMeanGapOrAtTheEndOfTheWindow) {
  spec.loop = 2;
  EXPECT_THAT(offsets("time\n10\n11\n14\n"), ElementsAre(0s, 1s, 4s, 6s, 7s, 10s));
  EXPECT_THAT(offsets("time\n14\n10\n11\n"), ElementsAre(0s, 1s, 4s, 6s, 7s, 10s));
  expect_refusal("time\n5\n5\n", "give its length as `until`");
  spec.from = 1s;
  spec.until = 4s;
  EXPECT_THAT(offsets("time\n10\n12\n14\n"), ElementsAre(1s, 4s));
}

TEST_F(TraceFile, LoopsAFileTooLongToKeep) {
  spec.loop = 2;
  spec.from = 1s;
  const auto rows = prepare(many_rows(100'002))();
  Duration expected{};
  for (TraceRow row; rows->next(row) && row.offset == expected;) expected += 1s;
  EXPECT_EQ(expected, 200'002s);
}

TEST_F(TraceFile, ReportsAMissingFileWhereItIsNamed) {
  EXPECT_THAT([&] { prepare_trace(spec); },
              testing::ThrowsMessage<BadInput>(HasSubstr("scenario.yaml:5: cannot read")));
}

}  // namespace
}  // namespace brokersim
