#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "models/base/time.hpp"

namespace brokersim {

// Each appends one cell, without its comma.

/// Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe before it.
void append_text(std::string& row, std::string_view text);

void append_number(std::string& row, std::uint64_t number);

/// Exact: `2`, `0.0015`.
void append_seconds(std::string& row, Duration duration);

}  // namespace brokersim
