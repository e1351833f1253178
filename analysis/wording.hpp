#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

// Numbers as findings, summaries and pages write them.
namespace brokersim {

/// Rounded to a whole number: `4,000`.
std::string with_commas(double value);

std::string with_commas(std::integral auto count) { return with_commas(static_cast<double>(count)); }

/// `1 queue`, `4,000 queues`
std::string counted(std::int64_t count, std::string_view noun);

/// `50%` for 0.5.
std::string percent(double share, int decimals = 0);

}  // namespace brokersim
