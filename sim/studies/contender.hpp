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

inline std::vector<std::string> other_files_of(const std::vector<Contender>& contenders) {
  std::vector<std::string> files;
  for (const auto& [name, scenario] : contenders)
    files.insert(files.end(), scenario.other_files.begin(), scenario.other_files.end());
  return files;
}

}  // namespace brokersim
