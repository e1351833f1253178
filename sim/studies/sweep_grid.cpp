#include "sim/studies/sweep_grid.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/strip.h>
#include <fmt/core.h>

#include "models/base/failure.hpp"
#include "models/base/text.hpp"

namespace brokersim {
namespace {

constexpr std::string_view variant_key = "variant";

/// What `KEY=...` changes. A param has two spellings.
std::string target_of(const std::string& setting) {
  const std::string key(trimmed(setting.substr(0, setting.find('='))));
  return key == "params.variant" ? key : std::string(absl::StripPrefix(key, "params."));
}

/// Splits at the commas that are outside brackets and quotes.
std::vector<std::string> split_values(const std::string& list, const Location& where) {
  std::vector<std::string> values(1);
  int depth = 0;
  char quote = 0;
  bool is_escaped = false;
  for (const char letter : list) {
    if (quote != 0) {
      if (letter == quote && !is_escaped) quote = 0;
      is_escaped = quote == '"' && letter == '\\' && !is_escaped;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '{' || letter == '[' || letter == '(') {
      ++depth;
    } else if (letter == '}' || letter == ']' || letter == ')') {
      --depth;
    } else if (letter == ',' && depth == 0) {
      values.emplace_back();
      continue;
    }
    values.back() += letter;
  }
  if (depth != 0 || quote != 0)
    throw BadInput(where, "a bracket or a quote has no partner", "add it, or put the value in double quotes");
  for (std::string& value : values) value = std::string(trimmed(value));
  return values;
}

void check_values(const std::vector<std::string>& values, const Location& where) {
  std::set<std::string_view> seen;
  for (const std::string& value : values) {
    if (value.empty()) throw BadInput(where, "a value is empty", "remove the spare comma, or write null");
    if (value.starts_with('0') && std::min(value.find_first_not_of("0123456789"), value.size()) == 3) {
      throw BadInput(where, fmt::format("'{}' looks like the end of a number with a comma in it", value),
                     "commas part the values, so write 1,000 as 1000");
    }
    if (!seen.insert(value).second) {
      throw BadInput(where, fmt::format("the value '{}' is given twice", value),
                     "to repeat runs, use --replications");
    }
  }
}

Axis read_axis(const std::string& word, const ScenarioFile& file) {
  const std::size_t equals = word.find('=');
  Axis axis{std::string(trimmed(word.substr(0, equals)))};
  const Location where("--vary " + axis.key, 0);
  if (axis.key == variant_key && equals == std::string::npos) {
    axis.values = file.variants();
    if (axis.values.empty()) throw BadInput(where, "the scenario has no variants", "vary a param or a key");
    return axis;
  }
  if (axis.key.empty() || equals == std::string::npos)
    throw BadInput(where, "a key and its values are needed", "write it as --vary workers=1,2,4");
  if (axis.key == "seed")
    throw BadInput(where, "every point has the same seeds", "choose them with --seed and --replications");
  axis.values = split_values(word.substr(equals + 1), where);
  for (std::string& value : axis.values) {
    if (axis.key == variant_key && value.size() > 1 && (value[0] == '"' || value[0] == '\''))
      value = value.substr(1, value.size() - 2);
  }
  check_values(axis.values, where);
  return axis;
}

}  // namespace

std::size_t Grid::points() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.values.size();
  return count;
}

std::vector<std::size_t> Grid::levels(std::size_t point) const {
  std::vector<std::size_t> places(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; point /= axes[axis].values.size())
    places[axis] = point % axes[axis].values.size();
  return places;
}

std::vector<std::string> Grid::values(std::size_t point) const {
  std::vector<std::string> chosen;
  for (const std::size_t level : levels(point)) chosen.push_back(axes[chosen.size()].values[level]);
  return chosen;
}

std::string Grid::name(std::size_t point) const {
  std::string text;
  for (auto axis = axes.begin(); const std::string& value : values(point))
    text += (text.empty() ? "" : " ") + axis++->key + "=" + value;
  return text;
}

LoadOptions Grid::options(std::size_t point, LoadOptions shared) const {
  for (auto axis = axes.begin(); const std::string& value : values(point)) {
    if (const std::string& key = axis++->key; key == variant_key) {
      shared.variant = value;
    } else {
      shared.settings.push_back(key + "=" + value);
    }
  }
  return shared;
}

Grid read_grid(const std::vector<std::string>& words, const ScenarioFile& file, const LoadOptions& shared,
               std::size_t replications) {
  std::set<std::string> taken;
  for (const std::string& setting : shared.settings) taken.insert(target_of(setting));
  if (!shared.variant.empty()) taken.emplace(variant_key);
  Grid grid;
  for (const std::string& word : words) {
    const Axis& axis = grid.axes.emplace_back(read_axis(word, file));
    const Location where("--vary " + axis.key, 0);
    if (!taken.insert(target_of(axis.key)).second)
      throw BadInput(where, "another flag gives this key too", "keep one of them");
    if (grid.points() * replications > most_sweep_runs) {
      throw BadInput(where, fmt::format("the sweep has more runs than the limit of {}", most_sweep_runs),
                     "give fewer values or replications, or make several sweeps");
    }
  }
  return grid;
}

}  // namespace brokersim
