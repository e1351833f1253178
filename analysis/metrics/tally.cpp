#include "analysis/metrics/tally.hpp"

#include <functional>

namespace brokersim {
namespace {

template <class Counts>
void add_each(Counts& sums, const Counts& counts) {
  std::ranges::transform(sums, counts, sums.begin(), std::plus{});
}

std::int64_t& count_in(std::vector<Tally::Part>& parts, Count of, std::string_view name) {
  for (Tally::Part& part : parts) {
    if (part.of == of && part.name == name) return part.count;
  }
  return parts.emplace_back(Tally::Part{of, std::string(name)}).count;
}

}  // namespace

Flow& Flow::operator+=(const Flow& other) {
  completed += other.completed;
  latency += other.latency;
  return *this;
}

void Tally::add(Count count, std::string_view part) {
  ++(*this)[count];
  ++count_in(parts, count, part);
}

Tally& Tally::operator+=(const Tally& other) {
  add_each(stock.by_state, other.stock.by_state);
  add_each(remaining.by_state, other.remaining.by_state);
  add_each(billed, other.billed);
  add_each(counts, other.counts);
  stored += other.stored;
  ended += other.ended;
  passed_on += other.passed_on;
  for (const Part& part : other.parts) count_in(parts, part.of, part.name) += part.count;
  return *this;
}

void Tallies::zero(Count count) {
  for (const auto& tally : tallies_) {
    if (tally) (*tally)[count] = 0;
  }
}

void Tallies::open(std::shared_ptr<Tally>& tally) { tally = std::make_shared<Tally>(); }

}  // namespace brokersim
