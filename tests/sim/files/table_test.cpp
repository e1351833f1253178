#include <gmock/gmock.h>

#include "sim/files/column_types.hpp"
#include "tests/support/files.hpp"

namespace brokersim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Values = std::vector<Value>;

/// The cells of the named columns, row by row.
Values read_table(std::string_view text, const std::vector<std::string>& columns = {"a"}) {
  const test::TemporaryFolder folder;
  const TableFile file{folder.write("t.csv", text), {}, columns};
  const std::vector<ColumnType> types = infer_types(file);
  Values values;
  for (TableReader table(file); table.next();) {
    for (const std::string& name : columns) {
      const std::size_t column = table.find(name).value();
      values.push_back(read_cell(table, column, types[column].type));
    }
  }
  return values;
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  const Values clean{0.5, "Zoë", 12.0, "Al"};
  for (const std::string_view text : {
           "sent_at,name\n0.5,Zoë\n12,Al\n",
           "\xEF\xBB\xBFsent_at,name\r\n0.5,Zoë\r\n12,Al",
           "sent_at,name\r0.5,Zoë\r12,Al\r",
           "sent_at;name\n0,5;Zoë\n12;Al\n",
           "sent_at\tnote\tname\n0,5\t\tZoë\n12\ta, b; c\tAl\n",
           "\"sent_at\",\"name\"\n\"0,5\",\"Zoë\"\n\"12\",\" Al \"\n",
           " Sent At , NAME \n 0.5 , Zoë \n12, Al\n",
           "\n\nsent_at,name\n\n0.5,Zoë\n,\n  \n12,Al\n\n",
           "Orders, by name, in \"March\n\nsent_at;name\n0,5;Zoë\n12;Al\n",
           "Name,,\nExported,2026-03-01,\nsent_at,name,\n0.5,Zoë,\n12,Al,\n",
           "sep=|\nsent_at|name\n0.5|Zoë\n12|Al\n",
           ",sent_at,name\n0,0.5,Zoë\n1,12,Al\n",
       }) {
    EXPECT_EQ(read_table(text, {"sent_at", "name"}), clean) << text;
  }
}

TEST(Table, KeepsWhatQuotesHold) {
  EXPECT_EQ(read_table("a,b\r\n\"x,\"\"y\"\"\r\n\r\nz\",1\r\n"), Values{"x,\"y\"\n\nz"});
}

TEST(Table, GivesAColumnTheTypeOfAllItsCells) {
  EXPECT_EQ(read_table("a,b\n-7,x\n,x\n"), (Values{std::int64_t{-7}, Null{}}));
  EXPECT_EQ(read_table("a\n7\n1e-3\n"), (Values{7.0, 0.001}));
  EXPECT_EQ(read_table("a\n0,5\n1,250\n"), (Values{0.5, 1.25}));
  EXPECT_EQ(read_table("a;b\n1,250;x\n"), Values{1.25});
  EXPECT_EQ(read_table("a\nTRUE\nfalse\n"), (Values{true, false}));
  for (const std::string id :
       {"007", "12ab", "nan", "inf", "0x1f", "+4930123", "12345678901234567890", "1e999"}) {
    EXPECT_EQ(read_table("a\n1e5\n42\n" + id), (Values{"1e5", "42", id}));
  }
}

TEST(Table, ReadsIsoDates) {
  const Time billennium{1'000'000'000s};
  for (const char* text :
       {"2001-09-09T01:46:40Z", "2001-09-09 01:46:40", "2001-09-09T03:46:40+02:00",
        "2001-09-08 20:16:40.000 -0530", "2001-09-09 01:46:40 UTC", "2001-09-09T02:46:40+01"}) {
    EXPECT_THAT(read_table(std::string("a\n") + text), ElementsAre(Value(billennium))) << text;
  }
  EXPECT_EQ(read_table("a\n1970-01-02\n1970-01-01 00:01\n1970-01-01T00:00:00.1234567891\n"),
            (Values{Time{24h}, Time{1min}, Time{123'456'789ns}}));
  for (const std::string text :
       {"2026-02-29", "2026-01-01 24:00", "2026-01-01T", "9999-12-31", "03/04/2026"}) {
    EXPECT_EQ(read_table("a\n" + text), Values{text});
  }
}

TEST(Table, NamesTheLineAndCauseOfAFault) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "t.csv: the file is empty"},
      {"1,2\n3,4\n", "t.csv: the file has no header"},
      {"a,b \"kb\"\n1,2\n", "t.csv:1: a quote stands inside a cell"},
      {"a,b,B\n", "t.csv:1: the columns 'b' and 'B' have the same name"},
      {"Title\na,b\n\n\"x\ny\",2\n3\n", "t.csv:6: the header has 2 cells, but this row has 1"},
      {"a,b\n0,5,x\n", "t.csv:2: the header has 2 cells, but this row has 3"},
      {"a,b\n1,\"x\n2,y\n", "t.csv:2: a quote is never closed"},
      {"a,b\n1,\"x\n2,\"y\"\n", "t.csv:2: a quote stands inside a cell"},
      {"a,b\n1,\"" + std::string(2'000'000, '\n'), "t.csv:2: a quote is not closed within the limit"},
      {"a\n" + std::string(2'000'000, 'x'), "t.csv:2: the line is longer than the limit"},
      {"a,b\n1,Zo\xEB\n", "t.csv:2: this is not UTF-8 text"},
      {std::string("\xFF\xFE"
                   "a\0\n\0",
                   6),
       "t.csv:1: this is not UTF-8 text"},
      {"a,b\n12,x\n\"1,234\",y\n", "t.csv:3: '1,234' in column 'a' is ambiguous"},
      {"a;b\n0,5;1.234\n", "t.csv:2: '1.234' in column 'b' is ambiguous"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { read_table(each.first); }, testing::ThrowsMessage<BadInput>(HasSubstr(each.second)));
  }
}

}  // namespace
}  // namespace brokersim
