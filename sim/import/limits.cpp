#include "sim/import/limits.hpp"

#include <fmt/core.h>

namespace brokersim::importing {

void refuse_limit(const Location& where, const char* subject, std::size_t limit, const char* unit,
                  const char* remedy) {
  throw OverLimit(where, fmt::format("{} is over the limit of {} {}", subject, limit, unit), remedy);
}

}  // namespace brokersim::importing
