#include "sim/scenario/distributions.hpp"

#include <algorithm>
#include <numeric>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "models/base/quantity.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

bool is_time(Measure measure) { return measure <= Measure::latency; }

double amount(const Node& node, Measure measure, bool may_be_never = false) {
  if (measure == Measure::size) return static_cast<double>(parse_size(text_of(node), node.where).count);
  if (is_time(measure)) {
    const Duration time = parse_duration(text_of(node), node.where);
    if (time == forever && !(may_be_never && measure == Measure::time_or_never)) {
      refuse(node, "it cannot be never", "use a finite time");
    }
    return static_cast<double>(time.count());
  }
  const double value = number_of(node);
  if (measure == Measure::length && value < 1)
    refuse(node, node.describe() + " is out of range", "use at least 1");
  return value;
}

Shape shape_of(const Node& node) {
  if (!node.is_map() || node.children.size() != 1) {
    refuse(node, "expected a value or one distribution",
           "write it as {exponential: MEAN} or {uniform: [LOW, HIGH]}");
  }
  const Node& body = node.children.front();
  if (body.is_bad()) give_up();
  const std::optional<Shape> shape = named<Shape>(body.key);
  if (!shape) refuse(body, "unknown distribution " + quote(body.key), choose_from(body.key, names_of<Shape>));
  return *shape;
}

std::pair<const Node&, const Node&> parameters(const Node& body, std::string_view first,
                                               std::string_view second) {
  const std::string usage = fmt::format("write {{{}: {{{}: ..., {}: ...}}}}", body.key, first, second);
  for (const Node& child : body.children) {
    if (body.is_map() && child.key != first && child.key != second) {
      refuse(child, "unknown key " + quote(child.key), usage);
    }
  }
  if (!body.has(first) || !body.has(second)) refuse(body, body.key + " lacks a parameter", usage);
  return {body.at(first), body.at(second)};
}

Distribution::Uniform uniform(const Node& body, Measure measure) {
  if (!body.is_list() || body.children.size() != 2)
    refuse(body, "uniform takes two ends", "write [LOW, HIGH]");
  const double low = amount(body.children[0], measure);
  const double high = amount(body.children[1], measure);
  if (high < low) refuse(body, "the ends of uniform are the wrong way round", "write [LOW, HIGH]");
  const bool whole = measure >= Measure::length && std::ranges::all_of(body.children, [](const Node& end) {
                       return end.text.find_first_of(".eE") == std::string::npos;
                     });
  return {low, high, whole};
}

double share_of_percentile(const Node& point) {
  if (point.key == "min") return 0;
  if (point.key == "max") return 1;
  double percent = 0;
  if (!point.key.starts_with('p') || !absl::SimpleAtod(point.key.substr(1), &percent) ||
      !(percent >= 0 && percent <= 100)) {
    refuse(point, quote(point.key) + " is not a percentile", "use min, max, or p0 to p100, such as p99.9");
  }
  return percent / 100;
}

Distribution::Percentiles percentiles(const Node& body, Measure measure) {
  if (!body.is_map() || body.children.size() < 2) {
    refuse(body, "percentiles takes at least two points", "write {p50: ..., p99: ...}");
  }
  std::vector<std::pair<double, double>> points;
  for (const Node& point : body.children)
    points.emplace_back(share_of_percentile(point), amount(point, measure));
  std::ranges::sort(points);
  const auto clash = [](auto left, auto right) {
    return left.first == right.first || left.second > right.second;
  };
  if (std::ranges::adjacent_find(points, clash) != points.end()) {
    refuse(body, "the percentiles fall or repeat", "give each once, with no value below an earlier one");
  }
  // A missing end continues the nearest line.
  const auto extended = [](auto near, auto far, double share) {
    return near.second + (share - near.first) * (far.second - near.second) / (far.first - near.first);
  };
  if (points.back().first < 1) points.emplace_back(1, extended(points.back(), points[points.size() - 2], 1));
  if (points.front().first > 0) {
    const double low = extended(points[0], points[1], 0);
    const double floor = measure == Measure::length ? 1 : 0;
    points.insert(points.begin(), {0, points[0].second < floor ? low : std::max(low, floor)});
  }
  return {std::move(points)};
}

/// Calls `add` with each value of a `one_of`, and returns the weights.
std::vector<double> one_of(const Node& body, const std::function<void(const Node&)>& add) {
  std::vector<double> weights;
  for (const Node& child : body.children) {
    if (body.is_list()) {
      add(child);
    } else {
      add({.kind = Node::Kind::scalar, .quoted = child.quoted_key, .where = child.where, .text = child.key});
    }
    weights.push_back(body.is_list() ? 1 : fraction_of(child));
    if (weights.back() < 0) refuse(child, "a weight is negative", "use 0 or more");
  }
  if (std::accumulate(weights.begin(), weights.end(), 0.0) == 0) {
    refuse(body, "one_of has nothing to pick", "write [A, B], or {A: WEIGHT} with a weight above 0");
  }
  return weights;
}

Distribution::Shape shaped(Shape shape, const Node& body, Measure measure) {
  switch (shape) {
    case Shape::exponential: {
      const double mean = amount(body, measure);
      if (mean < 0) refuse(body, "the mean is negative", "use 0 or more");
      if (mean == 0) return Distribution::Constant{0};
      return Distribution::Exponential{mean};
    }
    case Shape::uniform:
      return uniform(body, measure);
    case Shape::normal: {
      const auto [mean, stddev] = parameters(body, "mean", "stddev");
      const Distribution::Normal normal{
          amount(mean, measure), amount(stddev, measure == Measure::length ? Measure::number : measure)};
      if (normal.stddev < 0) refuse(stddev, "stddev is negative", "use 0 or more");
      return normal;
    }
    case Shape::lognormal: {
      const auto [median, p99] = parameters(body, "median", "p99");
      const Distribution::Lognormal lognormal{amount(median, measure), amount(p99, measure)};
      if (lognormal.median <= 0) refuse(median, "the median is not above 0", "raise it");
      if (lognormal.p99 < lognormal.median) refuse(p99, "p99 is below the median", "raise it");
      return lognormal;
    }
    case Shape::pareto: {
      const auto [min, exponent] = parameters(body, "min", "shape");
      const Distribution::Pareto pareto{amount(min, measure), number_of(exponent)};
      if (pareto.min <= 0 || pareto.shape <= 0) refuse(body, "min or shape is not above 0", "raise it");
      return pareto;
    }
    case Shape::percentiles:
      return percentiles(body, measure);
    case Shape::one_of: {
      Distribution::OneOf choice;
      choice.weights =
          one_of(body, [&](const Node& each) { choice.values.push_back(amount(each, measure, true)); });
      return choice;
    }
    case Shape::expression:
      break;
  }
  if (measure == Measure::latency || measure == Measure::length) {
    refuse(body, "there is no message here for an expression to read",
           "use a constant or another distribution");
  }
  return Distribution::Computed{formula_of(body), is_time(measure) ? 1e9 : 1};
}

Type<ValueSource> source(std::string_view kind, Value (*constant)(const Node&)) {
  return {{kind}, [constant](Node& node, Reader& /*reader*/) -> ValueSource {
            if (!node.is_map() && !node.is_list()) return {constant(node)};
            const Shape shape = shape_of(node);
            const Node& body = node.children.front();
            if (shape == Shape::expression) return {formula_of(body)};
            if (shape != Shape::one_of) return {Distribution(shaped(shape, body, Measure::number))};
            ValueSource::OneOf choice;
            choice.weights = one_of(body, [&](const Node& each) { choice.values.push_back(constant(each)); });
            return {std::move(choice)};
          }};
}

}  // namespace

bool is_distribution(const Node& node) {
  return node.is_map() && node.children.size() == 1 && named<Shape>(node.children.front().key);
}

Distribution distribution_of(const Node& node, Measure measure) {
  if (!node.is_map() && !node.is_list()) return {Distribution::Constant{amount(node, measure, true)}};
  const Shape shape = shape_of(node);
  return shaped(shape, node.children.front(), measure);
}

Type<Distribution> distribution(Measure measure) {
  return {{measured_kinds[static_cast<std::size_t>(measure)]},
          [measure](Node& node, Reader& /*reader*/) { return distribution_of(node, measure); },
          [measure](const Distribution& value) {
            if (value.constant() == nullptr || !is_time(measure)) return Node{};
            return Node::scalar(to_string(from_nanoseconds(value.constant()->value)));
          }};
}

Type<ValueSource> property_source() { return source("property", value_of); }

Type<ValueSource> text_source() {
  return source("text source", [](const Node& node) -> Value { return text_of(node); });
}

}  // namespace brokersim::loading
