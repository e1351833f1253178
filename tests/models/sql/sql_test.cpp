#include "models/sql/sql.hpp"

#include <algorithm>
#include <limits>

#include <gmock/gmock.h>

namespace brokersim::sql {
namespace {

using enum Truth;
using testing::AllOf;
using testing::HasSubstr;

Value integer(std::int64_t number) { return number; }
Value text(const char* letters) { return std::string(letters); }

std::string repeated(std::string_view part, int count) {
  std::string whole;
  for (int i = 0; i < count; ++i) whole += part;
  return whole;
}

template <class T>
std::string refusal(const Compiled<T>& compiled) {
  const auto* problem = std::get_if<SyntaxError>(&compiled);
  return problem != nullptr ? problem->cause + "; " + problem->remedy : "accepted";
}

template <class T>
T accepted(const Compiled<T>& compiled) {
  if (!std::holds_alternative<T>(compiled)) throw std::runtime_error(refusal(compiled));
  return std::get<T>(compiled);
}

std::string bad_filter(std::string_view source, const Parameters& parameters = {}) {
  return refusal(Filter::compile(source, Dialect::rule, parameters));
}

std::string bad_action(std::string_view source) { return refusal(Action::compile(source, Dialect::rule)); }

class Sql : public testing::Test {
 protected:
  Sql() {
    message.properties = {
        {"color", text("red")}, {"n", integer(7)}, {"price", 2.5}, {"urgent", true}, {"nothing", Null{}}};
  }

  void expect(Truth truth, std::initializer_list<std::string_view> filters,
              const Parameters& parameters = {}) {
    for (const std::string_view filter : filters) {
      EXPECT_EQ(accepted(Filter::compile(filter, dialect, parameters)).test(scope), truth) << filter;
    }
  }

  std::optional<Value> value(std::string_view source) {
    return accepted(Expression::compile(source)).evaluate(scope);
  }

  std::string apply(std::string_view source) {
    return accepted(Action::compile(source, dialect)).apply(message, scope).value_or("done");
  }

  std::optional<Value> property(PropertyName name) const {
    const Value* found = message.properties.find(name);
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }

  Message message;
  Random random{Seed{1}, "test", "sql"};
  Scope scope{message, random};
  Dialect dialect = Dialect::rule;
};

TEST_F(Sql, SQL_1_PrecedenceAndGrouping) {
  expect(yes, {"1+2*3 = 7", "(1+2)*3 = 9", "10-3-2 = 5", "10-(3-2) = 9", "2*3+4*5 = 26", "24/4/2 = 3",
               "n-1 = 6", "- -n = +7", "1=1 OR 1=0 AND 1=0", "NOT 1=1 OR 1=1", "((n) + 1 > 7)",
               "not(n<7)aNd\n\tn<=7", "n>=7 AND n<>8 AND n!=6"});
  expect(no, {"(1=1 OR 1=0) AND 1=0", "NOT 1=0 AND 1=0", "NOT NOT 1=0"});
}

TEST_F(Sql, SQL_1_ConditionsAndValuesDoNotMix) {
  for (const char* source :
       {"(a=1) = TRUE", "(a=1) + 1 = 2", "1 + (a=1) = 2", "a IN ((b=1))", "-(a=1) = 1"}) {
    EXPECT_THAT(bad_filter(source), HasSubstr("a value is needed")) << source;
  }
  EXPECT_THAT(bad_filter("a + 1 IS NULL"), HasSubstr("only a property"));
  EXPECT_THAT(bad_filter("a < b < c"), HasSubstr("character 7"));
  EXPECT_THAT(refusal(Expression::compile("a = 1")), HasSubstr("a value is needed"));
}

TEST_F(Sql, SQL_2_NamesAndStrings) {
  message.properties = {{"a]b c", text("it's")}, {"q\"", text("")},     {"größe_2", integer(1)},
                        {"in", integer(2)},      {"order", integer(3)}, {"p", integer(4)}};
  expect(yes, {"[a]]b c] = 'it''s'", R"("q""" = '')", "größe_2 = 1", "user.[in] = 2", "order = 3", "p = 4"});
  for (const char* source : {"in = 2", "_a = 1", "2a = 1", "a.b = 1", "a = ‘x’"}) {
    EXPECT_THAT(bad_filter(source), HasSubstr("[brackets]")) << source;
  }
  EXPECT_THAT(bad_filter("a = 'x"), HasSubstr("closing quote"));
}

TEST_F(Sql, SQL_3_NumbersAndTimes) {
  EXPECT_EQ(value("-9223372036854775808"), integer(std::numeric_limits<std::int64_t>::min()));
  EXPECT_EQ(value("1e2"), Value(100.0));
  EXPECT_EQ(value(".5 + 1."), Value(1.5));
  expect(no, {"9007199254740993 = 9007199254740992"});
  EXPECT_THAT(bad_filter("n = 9223372036854775808"), HasSubstr("64 bits"));
  EXPECT_THAT(bad_filter("n = 1e999"), HasSubstr("range"));

  message.stamp.enqueued_time = Time(90s);
  const Parameters times{{"t", Time(30s)}, {"d", Duration(1min)}};
  expect(yes,
         {"sys.EnqueuedTimeUtc - @t = @d", "@d + @t = sys.EnqueuedTimeUtc", "@t - @d < @t", "-@d < @t - @t",
          "@t + @d + sys.TimeToLive = sys.ExpiresAtUtc"},
         times);
  expect(error, {"@t + @t > @d", "@d - @t > @d", "@t = @d", "@d * @d > @t - @t"}, times);
}

TEST_F(Sql, SQL_4_NamesIgnoreCase) {
  message.session_id = "s";
  expect(yes, {"COLOR = 'red'", "User.Color = 'red'", "SYS.sessionid = 's'", "SessionId IS NULL"});
}

TEST_F(Sql, SQL_5_SystemProperties) {
  expect(yes, {"sys.SessionId IS NULL", "sys.Label IS NULL", "sys.ScheduledEnqueueTimeUtc IS NULL",
               "sys.SequenceNumber IS NULL"});
  const Client shop{"shop"};
  message.origin = {.producer = &shop, .number = 17};
  message.properties = {{Header::subject, text("a")},
                        {Header::correlation_id, integer(5)},
                        {Header::to, text("c")},
                        {Header::reply_to, text("d")},
                        {Header::reply_to_session_id, text("e")},
                        {Header::content_type, text("f")},
                        {Header::partition_key, text("g")}};
  message.time_to_live = 5s;
  message.stamp.enqueued_time = message.scheduled_enqueue_time = Time(2s);
  scope.sequence_number = SequenceNumber{9};
  scope.delivery_count = 3;
  EXPECT_EQ(value("sys.Label + sys.Subject + sys.CorrelationId + sys.To + sys.ReplyTo + sys.ReplyToSessionId "
                  "+ sys.ContentType + sys.PartitionKey"),
            text("aa5cdefg"));
  EXPECT_EQ(value("sys.ExpiresAtUtc"), Value(Time(7s)));
  expect(yes, {"sys.MessageId = 'shop-17'", "sys.SequenceNumber = 9", "sys.DeliveryCount = 3",
               "sys.Size = 1024", "sys.ScheduledEnqueueTimeUtc + sys.TimeToLive = sys.ExpiresAtUtc"});
}

TEST_F(Sql, RULE_3_TheBodyIsInvisible) {
  message.properties.set(Header::body, text("x"));
  expect(unknown, {"body = 'x'", "p('bo' + 'dy') = 'x'"});
  EXPECT_THAT(bad_filter("sys.Body = 'x'"), HasSubstr("not a system property"));
}

TEST_F(Sql, SQL_6_UnknownSpreads) {
  expect(unknown, {"absent = 1", "nothing <> 1", "-absent * 2 > 1", "absent / 0 = 1", "absent LIKE '%'",
                   "color LIKE absent", "color LIKE 'r%' ESCAPE absent", "absent IN (1, 'a')",
                   "absent NOT IN (1)", "NULL = NULL"});
  EXPECT_EQ(value("absent + 1"), Value());
}

TEST_F(Sql, SQL_7_AndIsTheMinimumAndOrTheMaximum) {
  const std::vector<std::pair<std::string, Truth>> terms{{"1=0", no}, {"absent=1", unknown}, {"1=1", yes}};
  for (const auto& [left, a] : terms) {
    for (const auto& [right, b] : terms) {
      expect(std::min(a, b), {left + " AND " + right});
      expect(std::max(a, b), {left + " OR " + right});
    }
  }
  expect(unknown, {"NOT absent=1"});
}

TEST_F(Sql, SQL_8_NullAndExists) {
  expect(yes,
         {"absent IS NULL", "nothing IS NULL", "n IS NOT NULL", "EXISTS(nothing)", "EXISTS(sys.MessageId)"});
  expect(no, {"n IS NULL", "nothing IS NOT NULL", "EXISTS(absent)", "EXISTS(sys.To)"});
}

TEST_F(Sql, SQL_9_InIsAnOrAndEvaluationShortCircuits) {
  expect(yes, {"n IN (1, 3+4)", "n IN (NULL, 7)", "n IN (7, 'x')", "n NOT IN (1, 2)", "1=1 OR 1/0=1"});
  expect(no, {"n IN (1, 2)", "1=0 AND 1/0=1"});
  expect(unknown, {"n IN (1, NULL)", "n NOT IN (1, NULL)"});
  expect(error, {"n IN ('x', 7)", "1/0=1 OR 1=1", "absent=1 AND 1/0=1", "NOT 1/0=1", "absent = 1/0"});
}

TEST_F(Sql, SQL_10_Like) {
  expect(yes, {"color LIKE 'r_d'", "color NOT LIKE 'R%'", "'né' LIKE 'n_'", "'5%' LIKE '5!%' ESCAPE '!'",
               "'_é' LIKE 'é_éé' ESCAPE 'é'", "'reddish' LIKE color + '%'", "'%' LIKE '%%' ESCAPE '%'"});
  expect(no, {"color LIKE 're'", "color = 'RED'", "'55' LIKE '5!%' ESCAPE '!'", "'é' LIKE '__'"});
  expect(error, {"n LIKE '7'", "color LIKE n", "color LIKE 'a' ESCAPE color", "color LIKE n / 0"});
  EXPECT_THAT(bad_filter("a LIKE b ESCAPE '!!'"), HasSubstr("one character"));
  EXPECT_THAT(bad_filter("a LIKE 'x!' ESCAPE '!'"), HasSubstr("ends in"));
}

bool like_by_definition(std::string_view value, std::string_view pattern) {
  if (pattern.empty()) return value.empty();
  if (pattern[0] == '%' && like_by_definition(value, pattern.substr(1))) return true;
  if (value.empty() || (pattern[0] != '%' && pattern[0] != '_' && pattern[0] != value[0])) return false;
  return like_by_definition(value.substr(1), pattern.substr(pattern[0] == '%' ? 0 : 1));
}

std::vector<std::string> all_words(std::string_view alphabet, std::size_t longest) {
  std::vector<std::string> words{""};
  for (std::size_t i = 0; words[i].size() < longest; ++i) {
    for (const char letter : alphabet) words.push_back(words[i] + letter);
  }
  return words;
}

TEST_F(Sql, SQL_10_LikeAgreesWithItsDefinitionOnAllShortTexts) {
  const std::vector<std::string> values = all_words("ab", 6);
  for (const std::string& pattern : all_words("ab%_", 5)) {
    const Filter filter = accepted(Filter::compile("sys.Label LIKE '" + pattern + "'", dialect));
    for (const std::string& subject : values) {
      message.properties.set(Header::subject, subject);
      ASSERT_EQ(filter.test(scope) == yes, like_by_definition(subject, pattern))
          << subject << " LIKE " << pattern;
    }
  }
}

TEST_F(Sql, SQL_11_ArithmeticFollowsCSharp) {
  EXPECT_EQ(value("-n / 2"), integer(-3));
  EXPECT_EQ(value("-n % 2"), integer(-1));
  EXPECT_EQ(value("n / 2.0"), Value(3.5));
  EXPECT_EQ(value("n % price"), Value(2.0));
  EXPECT_EQ(value("color + '-' + (color + '!') + color"), text("red-red!red"));
  EXPECT_EQ(value("n / 0"), std::nullopt);
  expect(yes, {"n / 0.0 > 1e308", "0.0/0 <> 0.0/0", "9223372036854775807 + 1 < 0",
               "color + 'a' IN (color + 'b', 'reda')"});
  expect(error, {"n % 0 = 1", "-9223372036854775808 / -1 = 1", "color + 1 = 'red1'", "color - 'd' = 're'",
                 "-urgent = 1"});
}

TEST_F(Sql, SQL_12_ComparisonsNeedLikeTypes) {
  expect(yes, {"n = 7.0", "price < n", "urgent = TRUE", "urgent <> false"});
  expect(error, {"color = 1", "n <> '7'", "color < 'z'", "urgent > FALSE", "urgent = 1"});
  EXPECT_THAT(accepted(Filter::compile("n = 7 AND color > 5 ", dialect)).explain_error(scope),
              HasSubstr("`color > 5` failed on the string 'red' and the integer 5"));
  EXPECT_THAT(accepted(Expression::compile("1 + n / 0")).explain_error(scope),
              AllOf(HasSubstr("`n / 0`"), HasSubstr("division by zero")));
}

TEST_F(Sql, SQL_13_DoubleEqualsAndBareValuesAreRejected) {
  EXPECT_THAT(bad_filter("é = 1 AND b == 2"), AllOf(HasSubstr("character 13"), HasSubstr("single =")));
  for (const char* source :
       {"TRUE", "false", "urgent", "(urgent)", "NOT urgent", "a = 1 OR b", "b AND a = 1"}) {
    EXPECT_THAT(bad_filter(source), HasSubstr("1=1")) << source;
  }
  EXPECT_TRUE(accepted(Filter::compile("1=1", dialect)).is_always_true());
  for (const char* source : {"1=0", "a IS NULL", "newid() <> ''", "sys.Size > 0"}) {
    EXPECT_FALSE(accepted(Filter::compile(source, dialect)).is_always_true()) << source;
  }
}

TEST_F(Sql, SQL_14_Functions) {
  const Random start = random;
  const Value first = value("newid()").value();
  EXPECT_THAT(to_string(first),
              testing::MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"));
  EXPECT_NE(value("NewId ( )"), first);
  random = start;
  EXPECT_EQ(value("newid()"), first);

  expect(yes, {"property('COLOR') = 'red'", "p('co' + 'lor') = 'red'"});
  expect(unknown, {"p(color) = 1", "p(absent) = 1"});
  expect(error, {"p(n) = 1"});
  const std::vector<PropertyName> read{"n", "price"};
  EXPECT_TRUE(accepted(Expression::compile("n * p('price') + N + sys.Size")).properties() == read);
}

TEST_F(Sql, SQL_15_StepsRunInOrder) {
  EXPECT_EQ(
      apply("SET a = n + 1; SET b = a * 2 REMOVE n; REMOVE absent; SET c = n; SET color = color + color;"),
      "done");
  EXPECT_EQ(property("b"), integer(16));
  EXPECT_EQ(property("n"), std::nullopt);
  EXPECT_EQ(property("c"), Value());
  EXPECT_EQ(property("color"), text("redred"));
  EXPECT_THAT(apply("SET b = 1 / 0; SET b = 1"), HasSubstr("division by zero"));
  EXPECT_EQ(property("b"), integer(16));
}

TEST_F(Sql, SQL_15_SetConvertsToTheExistingType) {
  EXPECT_EQ(apply("SET n = '12'; SET price = 3; SET color = 5; SET urgent = 'False'"), "done");
  expect(yes, {"n = 12", "price / 2 = 1.5", "color = '5'", "urgent = FALSE"});
  EXPECT_EQ(apply("SET n = 4.0; SET m = n; SET n = 4.5; SET price = 'high'"), "done");
  EXPECT_EQ(property("m"), integer(4));
  expect(yes, {"n = 4.5", "price = 'high'"});
}

TEST_F(Sql, SQL_16_SetWritesSystemProperties) {
  EXPECT_EQ(apply("SET sys.CorrelationId = n; SET sys.SessionId = color; SET sys.MessageId = 'm'; SET "
                  "sys.TimeToLive = '0:02:00'"),
            "done");
  EXPECT_EQ(property(Header::correlation_id), text("7"));
  EXPECT_EQ(message.session_id, "red");
  EXPECT_EQ(message.id(), "m");
  EXPECT_EQ(message.time_to_live, 2min);
  for (const char* step :
       {"SET sys.TimeToLive = 'soon'", "SET sys.TimeToLive = '0s'", "SET sys.ScheduledEnqueueTimeUtc = 1"}) {
    EXPECT_THAT(apply(step), HasSubstr("cannot take")) << step;
  }
  EXPECT_EQ(apply("REMOVE sys.CorrelationId; SET sys.SessionId = NULL"), "done");
  expect(yes, {"sys.CorrelationId IS NULL", "sys.SessionId IS NULL"});
  for (const std::string name :
       {"SequenceNumber", "DeliveryCount", "EnqueuedTimeUtc", "ExpiresAtUtc", "Size"}) {
    EXPECT_THAT(bad_action("SET sys." + name + " = 1"), HasSubstr("read-only"));
    EXPECT_THAT(bad_action("REMOVE sys." + name), HasSubstr("read-only"));
  }
}

TEST_F(Sql, SQL_17_ACommaBetweenStepsIsAnError) {
  EXPECT_THAT(bad_action("SET a = 1, SET b = 2"), AllOf(HasSubstr("character 10"), HasSubstr("no comma")));
}

TEST_F(Sql, RULE_9_Limits) {
  EXPECT_EQ(bad_filter("a='" + repeated("é", 1020) + "'"), "accepted");
  EXPECT_THAT(bad_filter("a='" + repeated("é", 1021) + "'"), HasSubstr("1024"));
  EXPECT_THAT(bad_action("SET a=1" + repeated(" ", 1018)), HasSubstr("1024"));
  EXPECT_EQ(bad_action(repeated("SET a=1;", 32)), "accepted");
  EXPECT_THAT(bad_action(repeated("SET a=1;", 33)), HasSubstr("32 steps"));
}

TEST_F(Sql, RULE_10_WhatCreationRejects) {
  const std::vector<std::pair<std::string_view, std::string>> cases{
      {"", "expected a value"},
      {"a =", "at the end"},
      {"(a = 1", "expected )"},
      {"a IN ()", "expected a value"},
      {"len(a) = 1", "no function len"},
      {"sys.Lable = 'a'", "did you mean sys.Label?"},
      {"a = @x", "@x has no value"},
      {"a LIKE 5", "must be a string"},
      {"a LIKE -(1+2)", "must be a string"},
      {"a=1 && b=2", "write AND"},
      {"a=1 AND b BETWEEN 1 AND 2", "two comparisons"},
      {"a IS 1", "expected NULL"},
      {"a NOT NULL", "IS NOT NULL"}};
  for (const auto& [source, cause] : cases) EXPECT_THAT(bad_filter(source), HasSubstr(cause)) << source;
  EXPECT_THAT(bad_filter("a = 1", {{"x", true}}), HasSubstr("@x is not used"));
  EXPECT_THAT(bad_action(" "), HasSubstr("SET or REMOVE"));
}

TEST_F(Sql, OnlyScenariosSeeTheSimulation) {
  EXPECT_THAT(bad_filter("sim.index = 1"), HasSubstr("cannot see"));
  EXPECT_THAT(bad_filter("sys.DeadLetterReason = 'a'"), HasSubstr("cannot see"));
  dialect = Dialect::scenario;
  expect(unknown, {"sim.category = 'c'", "sim.index = 0", "sim.number = 0", "sim.attempt = 0",
                   "sys.DeadLetterReason = 'r'"});
  message.origin = {.number = 4, .category = std::make_shared<Category>(Category{"c"}), .index = 2};
  message.properties.set(Header::dead_letter_reason, text("r"));
  scope.attempt = 3;
  scope.now = Time(1500ms);
  expect(yes, {"sim.category = 'c'", "sim.index = 2", "sim.number = 4", "sim.attempt = 3", "sim.time = 1.5",
               "sys.DeadLetterReason = 'r'"});
}

TEST_F(Sql, LongChainsWorkAndDeepNestingIsRefused) {
  dialect = Dialect::scenario;
  expect(yes, {repeated("n=0 OR ", 9000) + "n=7", repeated("1+", 30000) + "0 = 30000",
               repeated("(", 128) + "n=7" + repeated(")", 128)});
  for (const char* opener : {"(", "NOT ", "- ", "p(", "a IN (("}) {
    EXPECT_THAT(refusal(Filter::compile(repeated(opener, 5000), dialect)), HasSubstr("128 deep")) << opener;
  }
  EXPECT_THAT(refusal(Expression::compile(repeated("1+", 40000) + "1")), HasSubstr("65536"));
  EXPECT_THAT(apply(repeated("SET color = color + color;", 64)), HasSubstr("32KB"));
}

}  // namespace
}  // namespace brokersim::sql
