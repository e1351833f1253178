// How the processes of a capacity search answer their parents.
#pragma once

#include "analysis/reports/json_text.hpp"
#include "sim/studies/capacity_probe.hpp"

namespace brokersim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bottleneck, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SustainableLoad, rate, bottleneck, utilisation, monthly_cost,
                                   completes_nothing, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Filling, pile, owner, seconds, messages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, overload, refusal, load, arrivals, utilisation, rotation_seconds,
                                   filling, completed, dead_lettered, unrouted, events, stored_bytes,
                                   billed_operations, drain_seconds)

}  // namespace brokersim
