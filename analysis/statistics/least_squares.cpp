#include "analysis/statistics/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SVD>

namespace brokersim {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Svd = Eigen::JacobiSVD<Matrix>;

Vector vector_of(const std::vector<double>& values) { return Vector::Map(values.data(), std::ssize(values)); }

Matrix matrix_of(const Table& rows) {
  Matrix matrix(std::ssize(rows), std::ssize(rows.front()));
  for (Index at = 0; const auto& row : rows) matrix.row(at++) = vector_of(row);
  return matrix;
}

/// Plain least squares over the columns where `free` is 1. The others get 0.
Vector solve_within(const Matrix& matrix, const Vector& targets, const Vector& free) {
  Svd svd(matrix * free.asDiagonal(), Eigen::ComputeThinU | Eigen::ComputeThinV);
  return Vector(svd.setThreshold(1e-12).solve(targets)).cwiseProduct(free);
}

/// Lawson and Hanson's method: free the weight that helps most, and bind those that this would turn negative.
Vector solve_non_negative(const Matrix& matrix, const Vector& targets) {
  Vector weights = Vector::Zero(matrix.cols());
  Vector free = weights;
  for (Index round = 0; round < 10 * matrix.cols(); ++round) {
    const Vector gain = matrix.transpose() * (targets - matrix * weights);
    Index best = 0;
    if ((gain.array() * (1 - free.array())).maxCoeff(&best) <= 1e-12 * targets.norm()) break;
    free[best] = 1;
    for (Index bound = best; bound >= 0;) {
      const Vector trial = solve_within(matrix, targets, free);
      double step = 1;
      bound = -1;
      for (Index i = 0; i < trial.size(); ++i) {
        if (trial[i] >= 0 || weights[i] / (weights[i] - trial[i]) > step) continue;
        step = weights[i] / (weights[i] - trial[i]);
        bound = i;
      }
      weights = (weights + step * (trial - weights)).cwiseMax(0);
      if (bound >= 0) weights[bound] = free[bound] = 0;
    }
  }
  return weights;
}

/// `terms` holds the factor's fitted term at each level. Only the levels that were observed count.
Effect effect_of(std::size_t factor, const double* terms, const std::vector<Observation>& observations,
                 double variation) {
  const std::size_t first = observations.front().levels[factor];
  Effect effect{factor, first, first};
  Vector fitted(std::ssize(observations));
  for (Index at = 0; const Observation& observation : observations) {
    const std::size_t level = observation.levels[factor];
    fitted[at++] = terms[level];
    if (terms[level] < terms[effect.lowest]) effect.lowest = level;
    if (terms[level] > terms[effect.highest]) effect.highest = level;
  }
  effect.share = std::min(1.0, (fitted.array() - fitted.mean()).square().sum() / variation);
  effect.swing = terms[effect.highest] - terms[effect.lowest];
  constexpr double rounding = 1e-14;
  return effect.share < rounding ? Effect{factor, first, first} : effect;
}

}  // namespace

NonNegativeFit fit_non_negative(const Table& rows, const std::vector<double>& targets) {
  const Matrix matrix = matrix_of(rows);
  const Vector wanted = vector_of(targets);
  const Vector scales = matrix.colwise().norm();
  const Vector weights = solve_non_negative(matrix.colwise().normalized(), wanted).cwiseQuotient(scales);
  return {{weights.begin(), weights.end()},
          (matrix * weights - wanted).norm() / std::sqrt(static_cast<double>(rows.size()))};
}

std::size_t independent_columns(const Table& rows, double tolerance) {
  if (rows.empty() || rows.front().empty()) return 0;
  Svd svd(matrix_of(rows).colwise().normalized());
  return static_cast<std::size_t>(svd.setThreshold(tolerance).rank());
}

std::vector<Effect> main_effects(const std::vector<Observation>& observations) {
  if (std::ranges::adjacent_find(observations, std::not_equal_to(), &Observation::value) ==
      observations.end())
    return {};
  const std::size_t factors = observations.front().levels.size();
  std::size_t width = 0;  // of a factor's block of columns, which has a 1 at its level
  for (const Observation& observation : observations) {
    for (const std::size_t level : observation.levels) width = std::max(width, level + 1);
  }
  if (width == 0) return {};
  std::vector<Eigen::Triplet<double>> ones;
  Vector values(std::ssize(observations));
  for (int row = 0; const Observation& observation : observations) {
    for (std::size_t factor = 0; factor < factors; ++factor)
      ones.emplace_back(row, static_cast<int>(factor * width + observation.levels[factor]), 1);
    values[row++] = observation.value;
  }
  values.array() -= values.mean();
  Eigen::SparseMatrix<double> design(values.size(), static_cast<Index>(factors * width));
  design.setFromTriplets(ones.begin(), ones.end());

  // Each block sums to a constant, so the terms are free to shift. Their differences are not.
  Vector terms = Vector::Zero(design.cols());
  if (Vector(design.transpose() * values).norm() > 1e-9 * values.norm()) {
    Eigen::LeastSquaresConjugateGradient<decltype(design)> solver(design);
    terms = solver.setTolerance(1e-10).solve(values);
  }
  std::vector<Effect> effects(factors);
  for (std::size_t factor = 0; factor < factors; ++factor)
    effects[factor] = effect_of(factor, terms.data() + factor * width, observations, values.squaredNorm());
  std::ranges::stable_sort(effects, std::greater(), &Effect::swing);
  return effects;
}

}  // namespace brokersim
