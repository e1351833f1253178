#pragma once

#include "models/history/event.hpp"

namespace brokersim {

/// Whether a handler's event is about a message of a batch other than its first, and so begins or ends no
/// call.
inline bool continues_batch(const Event& event) { return event.detail == "batch"; }

}  // namespace brokersim
