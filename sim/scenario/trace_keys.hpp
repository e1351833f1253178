#pragma once

#include "sim/scenario/section.hpp"
#include "sim/traces/trace_file.hpp"

namespace brokersim::loading {

const Section<TraceSpec>& trace_keys();

/// Checks the file of a producer's `trace`, and gives it to the producer. The consumers must have been read,
/// as they too say which columns must be numbers.
void prepare_replay(Node& trace, ProducerSpec& producer, Reader& reader);

}  // namespace brokersim::loading
