#pragma once

#include <iosfwd>
#include <span>

#include "analysis/metrics/expectation.hpp"
#include "analysis/reports/run_facts.hpp"
#include "analysis/results.hpp"

namespace brokersim {

/// A run on one screen of a terminal.
void write_summary(std::ostream& out, const RunFacts& facts, const Results& results,
                   std::span<const Verdict> verdicts, bool colour = false);

}  // namespace brokersim
