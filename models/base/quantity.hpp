#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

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

enum class Dimension : std::uint8_t { time, size, bandwidth };

/// The units that may follow a number, in lower case.
std::vector<std::string_view> unit_names(Dimension dimension);

}  // namespace brokersim
