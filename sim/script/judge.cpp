#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "sim/script/steps.hpp"

namespace brokersim::script {
namespace {

Value actual(const ExpectedValue& expected, const Answer& answer) {
  if (expected.field != nullptr) return expected.field->read(answer);
  const Value* property = answer.delivery.message().properties.find(expected.name);
  return property != nullptr ? *property : Value();
}

std::string describe(const ExpectedValue& expected, const Value& value) {
  return expected.field != nullptr ? expected.name + " " + show(value, expected.field->type)
                                   : "property " + expected.name + " " + show(value);
}

std::string count_messages(std::size_t count) {
  return count == 0 ? "nothing" : fmt::format("{} message{}", count, count == 1 ? "" : "s");
}

std::string describe(const Step& step, std::span<const Answer> answers) {
  if (step.kind == StepKind::get_state)
    return answers.empty() ? "nothing" : "state " + show(answers.front().state.text);
  if (step.kind < StepKind::receive || step.kind > StepKind::peek) return "no error";
  constexpr std::size_t listed = 5;
  std::vector<std::string> ids;
  for (const Answer& answer : answers.first(std::min(answers.size(), listed)))
    ids.push_back(answer.delivery.message().id());
  if (answers.size() > listed) ids.emplace_back("...");
  return count_messages(answers.size()) + (ids.empty() ? "" : " (" + absl::StrJoin(ids, ", ") + ")");
}

std::string describe(const Expected& expected) {
  if (expected.error != Error::none) return "error " + std::string(name_of(expected.error));
  std::vector<std::string> parts;
  if (expected.count) parts.push_back(count_messages(static_cast<std::size_t>(*expected.count)));
  for (const ExpectedValue& each : expected.of_all) parts.push_back(describe(each, each.value));
  return parts.empty() ? "no error" : absl::StrJoin(parts, ", ");
}

}  // namespace

std::optional<Verdict> judge_step(const Step& step, Error error, std::string_view reason,
                                  std::span<const Answer> answers) {
  const Expected expected = step.expected.value_or(Expected{step.where});
  const auto verdict = [&](bool passed, const Location& where, const std::string& wanted, std::string got) {
    return Verdict{step.label + " gives " + wanted, where, passed, {}, {}, std::move(got)};
  };
  if (error != Error::none) {
    return verdict(error == expected.error, expected.where, describe(expected),
                   fmt::format("error {}: {}", name_of(error), reason));
  }
  const bool count_differs =
      expected.count ? *expected.count != std::ssize(answers) : answers.empty() && !expected.of_all.empty();
  if (expected.error != Error::none || count_differs)
    return verdict(false, expected.where, describe(expected), describe(step, answers));
  if (answers.size() < step.as.size())
    return verdict(false, step.where, count_messages(step.as.size()) + " to name", describe(step, answers));
  if (!step.expected) return std::nullopt;

  for (std::size_t i = 0; i < answers.size(); ++i) {
    for (const ExpectedValue& each : expected.in_order.empty() ? expected.of_all : expected.in_order[i]) {
      const Value value = actual(each, answers[i]);
      if (value == each.value) continue;
      const std::string which = answers.size() > 1 ? fmt::format(" in message {}", i + 1) : "";
      return verdict(false, each.where, describe(each, each.value) + which, describe(each, value));
    }
  }
  return verdict(true, expected.where, describe(expected), describe(step, answers));
}

}  // namespace brokersim::script
