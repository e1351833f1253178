#pragma once

#include "models/clients/specs.hpp"

namespace brokersim {

/// The times at which a producer with a rate, or with stages, creates messages.
class ArrivalTimes {
 public:
  ArrivalTimes(const ProducerSpec& spec, Random random);

  /// After the producer's start; `forever` once the stages are over.
  Duration next();

 private:
  const ProducerSpec& spec_;
  Random random_;
  double expected_;  ///< the messages that the rate would have made, since the stage began
  std::size_t stage_ = 0;
  Time stage_start_;
  double stage_rate_;  ///< at its start
};

}  // namespace brokersim
