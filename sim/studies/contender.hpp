#pragma once

#include <functional>
#include <string>

#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// A file or a variant, under the name that a study's report gives it.
struct Contender {
  std::string name;
  Scenario scenario;
};

/// Hears how many pieces of a study's work are done, and of how many.
using StudyProgress = std::function<void(std::size_t done, std::size_t count)>;

}  // namespace brokersim
