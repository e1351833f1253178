#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "models/base/random.hpp"
#include "models/message/message.hpp"

/// The Service Bus SQL language (SQL-1 to SQL-17). Text is compiled once; a compiled form is immutable and
/// cheap to copy.
namespace brokersim::sql {

enum class Dialect : std::uint8_t {
  rule,      ///< exactly what Azure accepts in a subscription rule (RULE-9, RULE-10)
  scenario,  ///< also knows `sim.*` and `sys.DeadLetterReason`, and is free of the limits of RULE-9
};

/// The values of `@name`, without the `@`.
using Parameters = std::vector<std::pair<std::string, Value>>;

struct SyntaxError {
  std::string cause;
  std::string remedy;
};

template <class T>
using Compiled = std::variant<T, SyntaxError>;

/// What an expression can see.
struct Scope {
  const Message& message;
  Random& random;                                         ///< for `newid()`
  SequenceNumber sequence_number = SequenceNumber::none;  ///< `sys.SequenceNumber`
  std::int64_t delivery_count = 0;                        ///< `sys.DeliveryCount`
  std::int64_t attempt = 0;                               ///< `sim.attempt`
  Time now;                                               ///< `sim.time`
};

/// SQL-7, and the run-time error of RULE-8.
enum class Truth : std::uint8_t { no, unknown, yes, error };

struct Program;

class Filter {
 public:
  static Compiled<Filter> compile(std::string_view text, Dialect dialect, const Parameters& parameters = {});

  [[nodiscard]] Truth test(const Scope& scope) const;
  /// Why `test` gave `Truth::error`.
  [[nodiscard]] std::string explain_error(const Scope& scope) const;
  /// Whether it is true without looking at a message, as `1=1` is.
  [[nodiscard]] bool is_always_true() const;
  [[nodiscard]] const std::string& text() const;

 private:
  std::shared_ptr<const Program> program_;
};

/// The `sum` of SQL-1, in the scenario dialect.
class Expression {
 public:
  static Compiled<Expression> compile(std::string_view text);

  /// Null where it is UNKNOWN, and nothing on a run-time error.
  [[nodiscard]] std::optional<Value> evaluate(const Scope& scope) const;
  [[nodiscard]] std::string explain_error(const Scope& scope) const;
  /// The application properties that it reads by name.
  [[nodiscard]] std::vector<PropertyName> properties() const;
  [[nodiscard]] const std::string& text() const;

 private:
  std::shared_ptr<const Program> program_;
};

class Action {
 public:
  static Compiled<Action> compile(std::string_view text, Dialect dialect, const Parameters& parameters = {});

  /// Runs the steps on `message`, which must be `scope.message`. Returns the cause of a run-time error, which
  /// leaves the earlier steps done.
  [[nodiscard]] std::optional<std::string> apply(Message& message, const Scope& scope) const;
  [[nodiscard]] const std::string& text() const;

 private:
  std::shared_ptr<const Program> program_;
};

}  // namespace brokersim::sql
