#pragma once

#include <string>

namespace brokersim {

/// A JSON Schema (draft-07) of a scenario file as it is written, before includes, params and `for`.
/// It accepts whatever the loader accepts. Throws `std::logic_error` for a `Form` that it does not know.
std::string scenario_schema();

}  // namespace brokersim
