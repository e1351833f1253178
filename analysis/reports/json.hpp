#pragma once

#include <iosfwd>
#include <span>

#include "analysis/metrics/expectation.hpp"
#include "analysis/reports/run_facts.hpp"
#include "analysis/results.hpp"

namespace brokersim {

/// The file of `run --json`.
void write_json(std::ostream& out, const RunFacts& facts, const Results& results,
                std::span<const Verdict> verdicts);

}  // namespace brokersim
