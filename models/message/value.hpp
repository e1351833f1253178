#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "models/base/time.hpp"

namespace brokersim {

using Null = std::monostate;

/// The value of a message property (SQL-3).
using Value = std::variant<Null, bool, std::int64_t, double, std::string, Time, Duration>;

/// Plain text without quotes. Times and durations are in seconds.
std::string to_string(const Value& value);

}  // namespace brokersim
