#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "models/base/failure.hpp"
#include "sim/files/line_reader.hpp"

namespace brokersim::fuzzing {

/// Each fuzzer defines this. Any exception that leaves it is a finding.
void try_input(std::string_view input);

inline void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("it is not true that " + promise);
}

inline void check_refusal(const std::string& cause, const std::string& remedy, bool quotes_utf8) {
  const std::string said = cause + "; " + remedy;
  require(!cause.empty() && !remedy.empty(), "this has a cause and a remedy: " + said);
  require(!quotes_utf8 || is_utf8(said), "this cuts no character in two: " + said);
}

/// Whether `work` ends without BadInput. `quotes_utf8` says that all that a refusal could quote is UTF-8.
bool accepts(const auto& work, bool quotes_utf8 = false) {
  try {
    work();
    return true;
  } catch (const BadInput& error) {
    require(!error.problems().empty(), "a refusal has a problem");
    for (const Problem& problem : error.problems()) check_refusal(problem.cause, problem.remedy, quotes_utf8);
    return false;
  }
}

}  // namespace brokersim::fuzzing

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  brokersim::fuzzing::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
