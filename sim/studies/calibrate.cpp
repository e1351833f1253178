#include "sim/studies/calibrate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/statistics/least_squares.hpp"

namespace brokersim {
namespace {

using Basis = FittedCost::Basis;
using Rows = std::vector<MeasuredLoad>;
/// The costs of a group are fitted as one multiple of their defaults.
using Groups = std::vector<std::vector<std::size_t>>;

/// Differences below this are taken for noise, as when a benchmark receives 2,220 of 2,223 messages.
constexpr double noise = 0.01;

PerCost default_costs() {
  PerCost costs{};
  for (std::size_t cost = 0; cost < costs.size(); ++cost)
    costs[cost] = seconds(Costs().*member_of(static_cast<Cost>(cost)));
  return costs;
}

/// The share of each row's busy time that each group would take at its defaults.
Table shares(const Rows& rows, const Groups& groups) {
  const PerCost usual = default_costs();
  Table table;
  for (const MeasuredLoad& row : rows) {
    auto& cells = table.emplace_back(groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const std::size_t cost : groups[group]) cells[group] += row.paid[cost] * usual[cost];
    }
  }
  return table;
}

std::size_t rank_of(const Rows& rows, const Groups& groups) {
  return independent_columns(shares(rows, groups), noise);
}

template <class Item>
std::vector<Item> all_but(std::vector<Item> items, std::size_t index) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
  return items;
}

/// Whether no mix of the other groups can stand in for this one.
bool is_determined(const Rows& rows, const Groups& groups, std::size_t group) {
  return rank_of(rows, all_but(groups, group)) < rank_of(rows, groups);
}

/// Every row's shares should come to 1, so each residual is relative.
NonNegativeFit fit(const Rows& rows, const Groups& groups) {
  return fit_non_negative(shares(rows, groups), std::vector(rows.size(), 1.0));
}

Groups without_unpaid(Groups groups, const Rows& rows) {
  std::erase_if(groups, [&](const auto& group) {
    return std::ranges::none_of(shares(rows, {group}), [](const auto& row) { return row[0] > 0; });
  });
  return groups;
}

double cosine(const Table& table, std::size_t one, std::size_t other) {
  const auto product = [&](std::size_t left, std::size_t right) {
    double sum = 0;
    for (const auto& row : table) sum += row[left] * row[right];
    return sum;
  };
  return product(one, other) / std::sqrt(product(one, one) * product(other, other));
}

/// Of the pairs whose joining loses nothing that the rows say, joins the one that they tell apart least.
Groups join_one_pair(const Rows& rows, const Groups& groups) {
  struct Option {
    Groups groups;
    std::pair<std::size_t, int> kept;  ///< the rank, then how few determined groups it ties down
    double error;
    double likeness;
  };
  const Table table = shares(rows, groups);
  std::vector<int> is_loose(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group)
    is_loose[group] = is_determined(rows, groups, group) ? 0 : 1;
  std::vector<Option> options;
  for (std::size_t other = 1; other < groups.size(); ++other) {
    for (std::size_t one = 0; one < other; ++one) {
      Groups joined = groups;
      joined[one].insert(joined[one].end(), groups[other].begin(), groups[other].end());
      joined = all_but(std::move(joined), other);
      options.push_back({joined,
                         {rank_of(rows, joined), is_loose[one] + is_loose[other]},
                         fit(rows, joined).error,
                         cosine(table, one, other)});
    }
  }
  const auto kept = std::ranges::max_element(options, {}, &Option::kept)->kept;
  std::erase_if(options, [&](const Option& option) { return option.kept < kept; });
  const double error = std::ranges::min_element(options, {}, &Option::error)->error;
  std::erase_if(options, [&](const Option& option) { return option.error > error + noise; });
  return std::ranges::max_element(options, {}, &Option::likeness)->groups;
}

Groups join_until_determined(const Rows& rows, Groups groups) {
  groups = without_unpaid(std::move(groups), rows);
  while (rank_of(rows, groups) < groups.size()) groups = join_one_pair(rows, groups);
  return groups;
}

PerCost fitted_costs(const Rows& rows, const Groups& groups) {
  PerCost costs = default_costs();
  const std::vector<double> multiples = fit(rows, groups).weights;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t cost : groups[group]) costs[cost] *= multiples[group];
  }
  return costs;
}

double rate_error(const MeasuredLoad& row, const PerCost& costs) {
  return 1 / std::inner_product(costs.begin(), costs.end(), row.paid.begin(), 0.0) - 1;
}

}  // namespace

Calibration calibrate(const Rows& rows) {
  Groups singles;
  for (std::size_t cost = 0; cost < count_of<Cost>; ++cost) singles.push_back({cost});
  singles = without_unpaid(singles, rows);
  const Groups groups = join_until_determined(rows, singles);
  const PerCost costs = fitted_costs(rows, groups);

  Calibration result;
  for (std::size_t cost = 0; cost < costs.size(); ++cost)
    result.costs[cost] = {.seconds = costs[cost], .least = costs[cost], .most = costs[cost]};
  for (std::size_t index = 0; index < singles.size(); ++index) {
    result.costs[singles[index][0]].basis =
        is_determined(rows, singles, index) ? Basis::determined : Basis::undetermined;
  }
  for (const auto& group : groups) {
    for (const std::size_t cost : group) {
      for (const std::size_t other : group) {
        if (other != cost) result.costs[cost].tied_to.push_back(static_cast<Cost>(other));
      }
      if (group.size() > 1) result.costs[cost].basis = Basis::undetermined;
    }
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    result.residuals.push_back(rate_error(rows[row], costs));
    if (rows.size() == 1) break;
    const Rows others = all_but(rows, row);
    const PerCost theirs = fitted_costs(others, join_until_determined(others, groups));
    result.left_out_errors.push_back(rate_error(rows[row], theirs));
    for (std::size_t cost = 0; cost < costs.size(); ++cost) {
      result.costs[cost].least = std::min(result.costs[cost].least, theirs[cost]);
      result.costs[cost].most = std::max(result.costs[cost].most, theirs[cost]);
    }
  }
  return result;
}

}  // namespace brokersim
