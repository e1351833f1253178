#pragma once

#include "analysis/html/page.hpp"
#include "sim/studies/sweep_results.hpp"

namespace brokersim {

/// `facts` are those of the first point.
html::Page page_of(const SweepResults& results, const RunFacts& facts);

}  // namespace brokersim
