#pragma once

#include "sim/studies/capacity_probe.hpp"
#include "sim/studies/capacity_workload.hpp"

namespace brokersim {

/// A few messages, followed to their end, show what one costs and how long it takes.
Probe pilot_of(const SteadyWorkload& workload);

/// Finds the highest rate at which no send is refused, no backlog grows and the scenario's expectations hold.
/// Throws BadInput or CannotFinish.
SustainableLoad find_capacity(const Scenario& scenario);

}  // namespace brokersim
