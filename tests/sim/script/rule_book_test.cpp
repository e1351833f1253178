// Holds docs/semantics.md and docs/library.md to the tests.
#include <map>
#include <set>

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include "tests/support/files.hpp"

namespace brokersim {
namespace {

using Ids = std::set<std::string>;

/// The ids in `text`, whose two parts are the groups of `pattern`.
void gather(const std::string& text, const RE2& pattern, Ids& ids) {
  re2::StringPiece rest(text);
  for (std::string topic, number; RE2::FindAndConsume(&rest, pattern, &topic, &number);)
    ids.insert(topic + "-" + number);
}

/// The rules that a scenario names anywhere, or a C++ test in its name.
Ids tested_rules() {
  Ids ids;
  const RE2 id(R"(([A-Z]{2,})[-_](\d+))");
  const RE2 test_name(R"(\bTEST(?:_F|_P)?\(([^)]*)\))");
  for (const char* folder : {"scenarios", "tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test::source_path(folder))) {
      const std::string path = entry.path();
      if (path.ends_with(".yaml")) gather(test::read_file(path), id, ids);
      if (!path.ends_with("_test.cpp")) continue;
      const std::string source = test::read_file(path);
      re2::StringPiece rest(source);
      for (std::string name; RE2::FindAndConsume(&rest, test_name, &name);) gather(name, id, ids);
    }
  }
  return ids;
}

class RuleBook : public testing::Test {
 protected:
  RuleBook() {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(test::read_file(test::source_path("docs/semantics.md")), "\n## Not modelled\n");
    const RE2 row(R"(\n\| ([A-Z]+)-(\d+) \|)");
    gather(parts.first, row, modelled);
    gather(parts.second, row, not_modelled);
  }

  Ids modelled;
  Ids not_modelled;  ///< in whole or in part
};

TEST_F(RuleBook, EveryRuleHasATest) {
  ASSERT_FALSE(modelled.empty());
  Ids untested;
  std::ranges::set_difference(modelled, tested_rules(), std::inserter(untested, untested.end()));
  EXPECT_THAT(untested, testing::IsEmpty());
}

TEST_F(RuleBook, NoRuleIsLeftOut) {
  Ids listed = modelled;
  listed.insert(not_modelled.begin(), not_modelled.end());
  std::map<std::string, int> last;
  for (const std::string& id : listed) ++last[id.substr(0, id.find('-') + 1)];
  for (const auto& [topic, count] : last) {
    for (int number = 1; number <= count; ++number)
      EXPECT_TRUE(listed.contains(topic + std::to_string(number))) << topic << number;
  }
  for (const std::string& id : tested_rules())
    EXPECT_TRUE(listed.contains(id) || !last.contains(id.substr(0, id.find('-') + 1))) << id;
}

TEST_F(RuleBook, FewRulesAreNotModelled) {
  EXPECT_LE(not_modelled.size(), 10U);
  EXPECT_THAT(not_modelled, testing::Each(testing::Not(testing::ContainsRegex("^(DEF|FWD|SESS)-"))));
}

TEST(LibraryManual, ShowsTheExampleThatIsCompiled) {
  EXPECT_THAT(test::read_file(test::source_path("docs/library.md")),
              testing::HasSubstr(
                  "```cpp\n" + test::read_file(test::source_path("tests/library/example_test.cpp")) + "```"));
}

}  // namespace
}  // namespace brokersim
