#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace brokersim {

struct Warning {
  std::size_t entity;  ///< its place in the scenario
  std::string cause;
  std::string remedy;
};

/// What is legal but likely to lose messages, and can be seen without running.
std::vector<Warning> warnings_of(const Scenario& scenario);

}  // namespace brokersim
