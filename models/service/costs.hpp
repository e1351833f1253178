#pragma once

#include <algorithm>
#include <cstdint>

#include "models/base/bytes.hpp"
#include "models/base/time.hpp"

namespace brokersim {

/// The capacity model. Durations are the time of one messaging unit, for a message of up to 1 KB.
struct Costs {
  // Premium, fitted to Microsoft's benchmark.
  Duration queue_send = 94us;
  Duration topic_publish = 280us;
  Duration copy = 32us;
  Duration receive = 90us;  ///< only the sum of this and `settle` is fitted
  Duration settle = 45us;

  // Premium, assumed.
  Duration sql_filter = 5us;          ///< each evaluation; a filter that is always true is free
  Duration correlation_filter = 1us;  ///< each match
  Duration session = 135us;           ///< to accept one
  Duration request = 45us;            ///< a renewal, a close, a management call, each message peeked
  double units_per_entity = 4;        ///< the most that one unpartitioned entity can use
  Duration busy_after = 5s;           ///< the queued work at which ServiceBusy starts

  // Basic and Standard.
  std::int64_t credits_per_second = 1000;  ///< THR-1
};

/// How many times a message pays its costs.
constexpr double cost_scale(Bytes size) { return std::max(1.0, static_cast<double>(size.count) / 1024); }

}  // namespace brokersim
