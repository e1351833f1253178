#include <limits>

#include "models/sql/sql.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace brokersim::fuzzing {
namespace {

using namespace sql;

/// Each name has a value of each type in some message, and each type has its extremes.
std::vector<Message> make_messages() {
  using Integer = std::numeric_limits<std::int64_t>;
  const std::vector<Value> values{Null{},   true,  Integer::min(),  std::int64_t{-1}, Integer::max(),
                                  0.0,      1e308, std::string(),   "a%_é",           "12",
                                  Time{1s}, never, Duration::min(), forever};
  std::vector<Message> messages(values.size());
  for (std::size_t first = 0; first < values.size(); ++first) {
    std::size_t next = first;
    for (const char* name : {"a", "b", "c", "d", "n", "s", "t", "x"})
      messages[first].properties.set(name, values[next++ % values.size()]);
  }
  messages.push_back({.message_id = "m",
                      .session_id = "s",
                      .properties = {{Header::subject, "order"}},
                      .time_to_live = 1min,
                      .scheduled_enqueue_time = Time{1h}});
  return messages;
}

void check(const Filter& filter, Message& /*message*/, const Scope& scope) {
  const bool is_explained = !filter.explain_error(scope).empty();
  const Truth truth = filter.test(scope);
  require(is_explained == (truth == Truth::error), "errors, and only they, are explained");
  require(truth == Truth::yes || !filter.is_always_true(), "what is always true is true");
}

void check(const Expression& expression, Message& /*message*/, const Scope& scope) {
  const bool is_explained = !expression.explain_error(scope).empty();
  require(is_explained != expression.evaluate(scope).has_value(), "errors, and only they, are explained");
}

void check(const Action& action, Message& message, const Scope& scope) {
  require(action.apply(message, scope) != "", "an error is explained");
}

template <class T>
void run(const Compiled<T>& compiled, std::string_view input) {
  if (const auto* error = std::get_if<SyntaxError>(&compiled))
    return check_refusal(error->cause, error->remedy, is_utf8(input));
  static const std::vector<Message> messages = make_messages();
  Random random(Seed{}, "fuzz", "newid");
  for (Message message : messages) check(std::get<T>(compiled), message, {message, random});
}

}  // namespace

void try_input(std::string_view input) {
  // A parameter that is not used is refused.
  const Parameters parameters = input.find("@p") != input.npos ? Parameters{{"p", 90s}} : Parameters{};
  const Dialect dialect = input.ends_with(' ') ? Dialect::rule : Dialect::scenario;
  run(Filter::compile(input, dialect, parameters), input);
  run(Action::compile(input, dialect, parameters), input);
  run(Expression::compile(input), input);
}

}  // namespace brokersim::fuzzing
