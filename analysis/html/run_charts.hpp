#pragma once

#include "analysis/html/page.hpp"
#include "analysis/html/recorder.hpp"
#include "analysis/metrics/histogram.hpp"

namespace brokersim::html {

/// Rates, depths and utilisation, with the timeline's events marked. Time must have passed.
Section time_section(const Recorder& recorder);

/// It needs a sample.
Section latency_section(const Histogram& latency);

}  // namespace brokersim::html
