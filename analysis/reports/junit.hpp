#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>

namespace brokersim {

/// One variant of one file, over all its seeds.
struct TestReport {
  enum class Status : std::uint8_t { passed, skipped, failed, error };

  std::string file;
  std::string variant;
  Status status = Status::passed;
  std::string text;  ///< why it did not pass
};

void write_junit(std::ostream& out, std::span<const TestReport> tests);

}  // namespace brokersim
