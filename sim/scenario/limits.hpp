#pragma once

#include <cstddef>

/// What a scenario may hold. docs/scenario.md states these.
namespace brokersim::loading::limits {

inline constexpr std::size_t megabytes = 64;  ///< of a file and its includes together
inline constexpr std::size_t files = 1000;
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t aliased_values = 1'000'000;
inline constexpr std::size_t expanded_values = 2'000'000;

}  // namespace brokersim::loading::limits
