#include "models/workload/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <fmt/core.h>

#include "models/workload/bad_message.hpp"

namespace brokersim {
namespace {

[[noreturn]] void fail(const Location& where, const std::string& text, const sql::Scope& scope,
                       std::string_view cause, std::string remedy) {
  const Origin& origin = scope.message.origin;
  const std::string which = origin.number != 0 ? " for message " + scope.message.id() : "";
  throw BadMessage({where, fmt::format("'{}' fails{}: {}", text, which, cause), std::move(remedy)}, origin);
}

std::size_t pick(const std::vector<double>& weights, Random& random) {
  double point = random.fraction() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t chosen = 0;
  while (chosen + 1 < weights.size() && (point -= weights[chosen]) >= 0) ++chosen;
  return chosen;
}

struct Draw {
  Random& random;
  const sql::Scope* scope;

  [[nodiscard]] double standard_normal() const { return boost::random::normal_distribution<>()(random); }

  double operator()(const Distribution::Constant& constant) const { return constant.value; }
  double operator()(const Distribution::Exponential& exponential) const {
    return exponential.mean * boost::random::exponential_distribution<>()(random);
  }
  double operator()(const Distribution::Uniform& uniform) const {
    const double width = uniform.high - uniform.low;
    return uniform.low +
           (uniform.whole ? std::floor(random.fraction() * (width + 1)) : random.fraction() * width);
  }
  double operator()(const Distribution::Normal& normal) const {
    return normal.mean + normal.stddev * standard_normal();
  }
  double operator()(const Distribution::Lognormal& lognormal) const {
    constexpr double z_of_p99 = 2.3263478740408408;
    return lognormal.median * std::pow(lognormal.p99 / lognormal.median, standard_normal() / z_of_p99);
  }
  double operator()(const Distribution::Pareto& pareto) const {
    return pareto.min * std::pow(1 - random.fraction(), -1 / pareto.shape);
  }
  double operator()(const Distribution::Percentiles& percentiles) const {
    const double share = random.fraction();
    const auto above =
        std::ranges::upper_bound(percentiles.points, share, {}, &std::pair<double, double>::first);
    const auto below = std::prev(above);
    return std::lerp(below->second, above->second, (share - below->first) / (above->first - below->first));
  }
  double operator()(const Distribution::OneOf& one_of) const {
    return one_of.values[pick(one_of.weights, random)];
  }
  double operator()(const Distribution::Computed& computed) const {
    return computed.formula.number(*scope) * computed.scale;
  }
};

}  // namespace

Value Formula::value(const sql::Scope& scope) const {
  if (auto result = expression.evaluate(scope)) return std::move(*result);
  fail(where, expression.text(), scope, expression.explain_error(scope),
       "check the types of the properties it reads");
}

double Formula::number(const sql::Scope& scope) const {
  const Value result = value(scope);
  if (const auto* whole = std::get_if<std::int64_t>(&result)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&result); real != nullptr && std::isfinite(*real)) return *real;
  if (const auto* duration = std::get_if<Duration>(&result)) return seconds(*duration);
  if (const auto* time = std::get_if<Time>(&result)) return seconds(*time);
  if (std::holds_alternative<Null>(result)) {
    const std::vector<PropertyName> read = expression.properties();
    const auto missing = std::ranges::find(
        read, nullptr, [&](PropertyName name) { return scope.message.properties.find(name); });
    fail(where, expression.text(), scope,
         missing != read.end() ? fmt::format("the property {} is missing", missing->spelling())
                               : "it has no value",
         "check the spelling, and give every message what it reads");
  }
  fail(where, expression.text(), scope, "it gives '" + to_string(result) + "'", "make it give a number");
}

bool Condition::holds(const sql::Scope& scope) const {
  const sql::Truth truth = filter.test(scope);
  if (truth != sql::Truth::error) return truth == sql::Truth::yes;
  fail(where, filter.text(), scope, filter.explain_error(scope),
       "check the types of the properties it reads");
}

double Distribution::draw(Random& random, const sql::Scope* scope) const {
  return std::visit(Draw{random, scope}, shape);
}

Bytes Distribution::bytes(Random& random, const sql::Scope* scope) const {
  return {std::llround(std::clamp(draw(random, scope), 0.0, 1e15))};
}

Value ValueSource::draw(Random& random, const sql::Scope& scope) const {
  if (const auto* constant = std::get_if<Value>(&source)) return *constant;
  if (const auto* one_of = std::get_if<OneOf>(&source)) return one_of->values[pick(one_of->weights, random)];
  if (const auto* formula = std::get_if<Formula>(&source)) return formula->value(scope);
  const auto& distribution = std::get<Distribution>(source);
  const double number = distribution.draw(random, &scope);
  const auto* uniform = std::get_if<Distribution::Uniform>(&distribution.shape);
  return uniform != nullptr && uniform->whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

}  // namespace brokersim
