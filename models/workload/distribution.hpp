#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "models/base/bytes.hpp"
#include "models/base/failure.hpp"
#include "models/base/random.hpp"
#include "models/sql/sql.hpp"

namespace brokersim {

/// An expression from a scenario. One that fails at run time is bad input, reported at `where`.
struct Formula {
  sql::Expression expression;
  Location where;

  /// Null where it is UNKNOWN.
  [[nodiscard]] Value value(const sql::Scope& scope) const;
  /// Times and durations are in seconds.
  [[nodiscard]] double number(const sql::Scope& scope) const;
};

/// A filter from a scenario, likewise.
struct Condition {
  sql::Filter filter;
  Location where;

  [[nodiscard]] bool holds(const sql::Scope& scope) const;
};

/// A random number, in nanoseconds, in bytes or plain.
class Distribution {
 public:
  struct Constant {
    double value;
  };
  struct Exponential {
    double mean;
  };
  struct Uniform {
    double low, high;
    bool whole = false;  ///< whole numbers, both ends included
  };
  struct Normal {
    double mean, stddev;
  };
  struct Lognormal {
    double median, p99;
  };
  struct Pareto {
    double min, shape;
  };
  /// (share, value) pairs that rise from share 0 to share 1, joined by straight lines.
  struct Percentiles {
    std::vector<std::pair<double, double>> points;
  };
  struct OneOf {
    std::vector<double> values;
    std::vector<double> weights;
  };
  struct Computed {
    Formula formula;
    double scale = 1;  ///< 1e9 where the formula gives seconds
  };
  using Shape =
      std::variant<Constant, Exponential, Uniform, Normal, Lognormal, Pareto, Percentiles, OneOf, Computed>;

  Shape shape;

  Distribution() = default;
  Distribution(Shape given) : shape(std::move(given)) {}
  Distribution(Duration duration) : shape(Constant{static_cast<double>(duration.count())}) {}
  Distribution(Bytes size) : shape(Constant{static_cast<double>(size.count)}) {}

  /// `scope` may be null unless the shape is `Computed`.
  [[nodiscard]] double draw(Random& random, const sql::Scope* scope = nullptr) const;

  /// Never negative.
  [[nodiscard]] Duration duration(Random& random, const sql::Scope* scope = nullptr) const {
    return from_nanoseconds(draw(random, scope));
  }
  [[nodiscard]] Bytes bytes(Random& random, const sql::Scope* scope = nullptr) const;

  [[nodiscard]] const Constant* constant() const { return std::get_if<Constant>(&shape); }
};

/// Where the value of a message field comes from.
struct ValueSource {
  struct OneOf {
    std::vector<Value> values;
    std::vector<double> weights;
  };
  /// A distribution gives integers if it is a whole `Uniform`, and otherwise doubles.
  std::variant<Value, OneOf, Distribution, Formula> source;

  [[nodiscard]] Value draw(Random& random, const sql::Scope& scope) const;
};

}  // namespace brokersim
