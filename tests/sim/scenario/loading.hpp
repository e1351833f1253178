#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/scenario/load.hpp"

namespace brokersim::test {

using Lines = std::vector<std::string>;

inline Scenario load(const std::string& text, const Lines& settings = {}, const std::string& variant = "") {
  return ScenarioFile::from_text(text, "s.yaml").load({.variant = variant, .settings = settings});
}

inline Lines problems_of(const std::function<void()>& work) {
  Lines lines;
  try {
    work();
  } catch (const BadInput& error) {
    for (const Problem& problem : error.problems()) {
      EXPECT_NE(problem.remedy, "") << problem.cause;
      lines.push_back(to_string(problem));
    }
  }
  return lines;
}

inline Lines problems(const std::string& text, const Lines& settings = {}, const std::string& variant = "") {
  return problems_of([&] { load(text, settings, variant); });
}

inline Lines paths(const Scenario& scenario) {
  Lines result;
  for (const EntityDescription& entity : scenario.entities) result.push_back(entity.path());
  return result;
}

inline void expect_refused(const std::string& text, const std::string& message, const Lines& settings = {}) {
  EXPECT_THAT(problems(text, settings), testing::ElementsAre(testing::HasSubstr(message)))
      << text.substr(0, 600);
}

inline void expect_round_trip(const ScenarioFile& file, const LoadOptions& options = {}) {
  const std::string printed = file.print(options);
  const ScenarioFile again = ScenarioFile::from_text(printed, "elsewhere/printed.yaml");
  EXPECT_EQ(again.print(), printed);
  const Scenario before = file.load(options);
  const Scenario after = again.load();
  ASSERT_EQ(paths(after), paths(before));
  for (std::size_t i = 0; i < before.entities.size(); ++i) {
    EXPECT_TRUE(after.entities[i].options == before.entities[i].options) << before.entities[i].path();
  }
  EXPECT_EQ(after.description, before.description);
  EXPECT_EQ(after.service_bus.seed, before.service_bus.seed);
  EXPECT_EQ(after.expectations.size(), before.expectations.size());
}

template <class Shape>
Shape shape(const Distribution& distribution) {
  return std::get<Shape>(distribution.shape);
}

}  // namespace brokersim::test
