#pragma once

#include <span>

#include "analysis/html/topology.hpp"
#include "analysis/metrics/expectation.hpp"
#include "analysis/reports/run_facts.hpp"

namespace brokersim::html {

Page run_page(const RunFacts& facts, const Results& results, std::span<const Verdict> verdicts,
              const Recorder& recorder, const LayOut& lay_out);

}  // namespace brokersim::html
