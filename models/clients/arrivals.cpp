#include "models/clients/arrivals.hpp"

#include <cmath>

namespace brokersim {

ArrivalTimes::ArrivalTimes(const ProducerSpec& spec, Random random)
    : spec_(spec),
      random_(random),
      expected_(spec.arrivals == Arrivals::even ? -1 : 0),
      stage_rate_(spec.rate ? spec.rate->per_second : 0) {}

// The nth message comes when the integral of the rate reaches n, or the nth point of a unit Poisson process.
Duration ArrivalTimes::next() {
  static const Distribution unit_gap(Distribution::Exponential{1});
  expected_ += spec_.arrivals == Arrivals::even ? 1 : unit_gap.draw(random_);
  if (spec_.stages.empty())
    return stage_rate_ > 0 ? from_nanoseconds(expected_ * 1e9 / stage_rate_) : forever;

  for (; stage_ < spec_.stages.size(); ++stage_) {
    const auto& [duration, rate] = spec_.stages[stage_];
    const double whole_stage = (stage_rate_ + rate.per_second) / 2 * seconds(duration);
    if (expected_ < whole_stage - 1e-9) {
      const double slope = (rate.per_second - stage_rate_) / seconds(duration);
      const double rate_then = std::sqrt(stage_rate_ * stage_rate_ + 2 * slope * expected_);
      const Duration within = expected_ > 0 ? from_seconds(2 * expected_ / (stage_rate_ + rate_then)) : 0ns;
      return later(stage_start_, within).time_since_epoch();
    }
    expected_ = std::max(0.0, expected_ - whole_stage);
    stage_start_ = later(stage_start_, duration);
    stage_rate_ = rate.per_second;
  }
  return forever;
}

}  // namespace brokersim
