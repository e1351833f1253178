#pragma once

#include "analysis/reports/run_facts.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// The tier, and the assumptions that a run of the scenario rests on.
RunFacts facts_of(const Scenario& scenario);

}  // namespace brokersim
