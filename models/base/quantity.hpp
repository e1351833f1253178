#pragma once

#include <string_view>

#include "models/base/bytes.hpp"
#include "models/base/failure.hpp"
#include "models/base/time.hpp"

namespace brokersim {

// Quantities as users write them. Each throws BadInput at `where`, for a bare number other than 0 too.

/// `250ms`, `30s`, `5m`, `2h`, `14d`, `never`, `PT30S`, `00:00:30`
Duration parse_duration(std::string_view text, const Location& where);

/// `64KB`
Bytes parse_size(std::string_view text, const Location& where);

/// `100/s` or `6/m`, as a number a second.
double parse_rate(std::string_view text, const Location& where);

/// `100Mbps`, as bytes a second.
double parse_bandwidth(std::string_view text, const Location& where);

}  // namespace brokersim
