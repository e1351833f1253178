#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace brokersim::test {

struct ProgramResult {
  int exit_code = 0;  ///< 128 plus the signal, if one ended the program
  std::string out;
  std::string err;
};

struct ProgramSetting {
  std::filesystem::path folder = ".";
  std::vector<std::string> environment;  ///< `NAME=VALUE`, on top of the test's own
};

/// Runs the built `brokersim` to its end, with nothing on standard input.
ProgramResult run_program(const std::vector<std::string>& arguments, const ProgramSetting& setting = {});

}  // namespace brokersim::test
