#include "analysis/metrics/expectation.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "analysis/metrics/comparison.hpp"
#include "models/base/quantity.hpp"
#include "models/base/text.hpp"

namespace brokersim {
namespace {

constexpr std::string_view after_part = " \t\r\n(<>=!";
constexpr std::string_view after_name = " \t\r\n(<>=!.";

constexpr std::array<std::pair<std::string_view, Relation>, 8> operators{{
    {"==", {.equal = true}},
    {"!=", {.less = true, .greater = true}},
    {"<>", {.less = true, .greater = true}},
    {"<=", {.less = true, .equal = true}},
    {">=", {.equal = true, .greater = true}},
    {"<", {.less = true}},
    {">", {.greater = true}},
    {"=", {.equal = true}},
}};

std::string hint(std::string_view word, std::span<const std::string_view> candidates, std::string otherwise) {
  std::string close = suggestion(word, candidates);
  return close.empty() ? std::move(otherwise) : std::move(close);
}

std::string use_one_of(std::span<const std::string_view> names) {
  return "use one of " +
         absl::StrJoin(names, ", ", [](std::string* out, std::string_view name) { *out += name; });
}

class Parser {
 public:
  Parser(std::string_view text, const Location& where, const Vocabulary& vocabulary)
      : text_(trimmed(text)), rest_(text_), where_(where), vocabulary_(vocabulary) {}

  Comparison comparison() {
    Comparison parsed{.left = metric(), .relation = relation()};
    const Metric& left = *parsed.left.metric;
    rest_ = trimmed(rest_);
    if (rest_.empty()) refuse("nothing follows the operator", "add a value or a metric");
    if (!at_name()) {
      parsed.right.value = value(left);
      return parsed;
    }
    parsed.right = metric();
    if (!rest_.empty())
      refuse(fmt::format("unexpected '{}'", trimmed(rest_)), "make one comparison in each line");
    if (parsed.right.metric->unit != left.unit) {
      refuse(fmt::format("{} and {} have different units", left.name, parsed.right.metric->name),
             "compare counts with counts, and latencies with latencies");
    }
    return parsed;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, std::string remedy) const {
    throw BadInput(where_, fmt::format("{} in expectation '{}'", cause, text_), std::move(remedy));
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view take_until(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_closed_by(std::string_view closer) {
    const std::string_view taken = take_until(closer);
    if (!take(closer)) refuse(fmt::format("a closing {} is missing", closer), "add it");
    return taken;
  }

  /// Metrics are in lower case, so `PT30S` is a value.
  [[nodiscard]] bool at_name() const {
    return !rest_.empty() && absl::ascii_isalpha(static_cast<unsigned char>(rest_.front())) &&
           !rest_.starts_with('P');
  }

  Operand metric() {
    if (!at_name()) refuse("no metric comes first", "write METRIC OP VALUE, such as dead_lettered == 0");
    Operand operand{.metric = &metric_named(take_until(after_name))};
    if (take(".")) operand.part = part(*operand.metric);
    rest_ = trimmed(rest_);
    if (take("(")) operand.entities = entities(*operand.metric, trimmed(take_closed_by(")")));
    if (rest_.starts_with('.')) refuse("the breakdown follows the path", "write METRIC.PART(PATH)");
    return operand;
  }

  [[nodiscard]] const Metric& metric_named(std::string_view name) const {
    const Metric* found = find_metric(name);
    if (found == nullptr) {
      std::vector<std::string_view> known;
      for (const Metric& each : metrics()) known.push_back(each.name);
      refuse(fmt::format("unknown metric '{}'", name), hint(name, known, use_one_of(known)));
    }
    if (found->scope == Scope::category && !vocabulary_.has_categories) {
      refuse(fmt::format("no message has a category, so {} would say nothing", name),
             "give a producer categories or a session_id");
    }
    return *found;
  }

  std::string part(const Metric& of) {
    if (of.breakdown == Breakdown::none) {
      refuse(fmt::format("{} has no breakdown", of.name), "leave out the dot and the name after it");
    }
    const std::string_view name = take("'")    ? take_closed_by("'")
                                  : take("\"") ? take_closed_by("\"")
                                               : take_until(after_part);
    std::vector<std::string_view> known = part_names(of.breakdown);
    if (of.breakdown == Breakdown::reason) {
      known.insert(known.end(), vocabulary_.reasons.begin(), vocabulary_.reasons.end());
    }
    if (std::ranges::find(known, name) != known.end()) return std::string(name);
    const auto longer = std::ranges::find_if(
        known, [&](std::string_view each) { return each.starts_with(std::string(name) + " "); });
    refuse(fmt::format("{} has no part '{}'", of.name, name),
           longer != known.end() ? fmt::format("quote a reason that has spaces: {}.'{}'", of.name, *longer)
                                 : hint(name, known, use_one_of(known)));
  }

  [[nodiscard]] Selector entities(const Metric& of, std::string_view path) const {
    if (of.scope == Scope::run)
      refuse(fmt::format("{} is about the whole run", of.name), "leave out the path");
    Selector selector(path);
    if (std::ranges::none_of(vocabulary_.paths,
                             [&](const std::string& each) { return selector.names(each); })) {
      const std::vector<std::string_view> known(vocabulary_.paths.begin(), vocabulary_.paths.end());
      refuse(fmt::format("'{}' matches no entity", path),
             hint(selector.owners(), known, "name a queue, a topic or topic/subscription"));
    }
    if (of.scope == Scope::owner && selector.names_sub_queue()) {
      refuse(fmt::format("{} is counted at the entity that owns the sub-queue", of.name),
             fmt::format("write {}({})", of.name, selector.owners()));
    }
    return selector;
  }

  Relation relation() {
    rest_ = trimmed(rest_);
    const std::string_view spelling = rest_.substr(0, rest_.find_first_not_of("<>=!"));
    for (const auto& [known, allowed] : operators) {
      if (spelling == known && take(known)) return allowed;
    }
    refuse("no operator follows the metric", "use ==, !=, <, <=, > or >=");
  }

  [[nodiscard]] double value(const Metric& of) const {
    double number = 0;
    const char* end = rest_.data() + rest_.size();
    const auto [stop, error] = std::from_chars(rest_.data(), end, number);
    if (error == std::errc{} && stop == end && std::isfinite(number)) return number;
    if (of.unit == Unit::seconds) return seconds(parse_duration(rest_, where_));
    if (of.unit == Unit::per_second) return parse_rate(rest_, where_);
    refuse(fmt::format("'{}' is not a count", rest_), "write a plain number, such as 1000");
  }

  std::string_view text_;
  std::string_view rest_;
  const Location& where_;
  const Vocabulary& vocabulary_;
};

}  // namespace

Expectation parse_expectation(std::string text, Location where, const Vocabulary& vocabulary) {
  auto comparison = std::make_shared<const Comparison>(Parser(text, where, vocabulary).comparison());
  return {std::move(text), std::move(where), std::move(comparison)};
}

}  // namespace brokersim
