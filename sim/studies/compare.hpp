#pragma once

#include <span>

#include "analysis/studies/comparison_study.hpp"
#include "sim/studies/contender.hpp"

namespace brokersim {

/// Runs every contender on the same seeds, which count up from the first one's. Without `replications` there
/// are 10, and a large run that two seeds leave unchanged is not repeated. Throws BadInput or CannotFinish.
ComparisonStudy compare(std::span<const Contender> contenders, std::optional<std::size_t> replications,
                        std::size_t jobs, const StudyProgress& on_progress);

}  // namespace brokersim
