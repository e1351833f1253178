#pragma once

#include <cstddef>

#include "models/base/failure.hpp"

namespace brokersim::importing {

/// What an imported file may hold. docs/import.md states these.
namespace limits {
inline constexpr std::size_t megabytes = 32;
inline constexpr std::size_t nesting = 128;
inline constexpr std::size_t values = 1'000'000;
inline constexpr std::size_t repetitions = 100'000;  ///< of one `copy` or `range`
inline constexpr std::size_t resources = 100'000;
inline constexpr std::size_t text = 131'072;  ///< of an expression, and of what it makes
inline constexpr std::size_t expression_depth = 200;
inline constexpr std::size_t evaluation_depth = 1'000;
inline constexpr std::size_t steps = 8'000'000;
}  // namespace limits

/// Unlike other faults of a template, this one ends the import even in a value that nothing uses.
class OverLimit : public BadInput {
 public:
  using BadInput::BadInput;
};

/// Throws OverLimit: "`subject` is over the limit of `limit` `unit`".
[[noreturn]] void refuse_limit(const Location& where, const char* subject, std::size_t limit,
                               const char* unit, const char* remedy);

}  // namespace brokersim::importing
