#pragma once

#include <span>

#include "analysis/studies/capacity_study.hpp"
#include "sim/studies/contender.hpp"

namespace brokersim {

/// Finds each contender's capacity, `jobs` at a time, and if asked again with each cost halved and doubled.
CapacityStudy study_capacity(std::span<const Contender> contenders, bool with_sensitivity, std::size_t jobs,
                             const StudyProgress& on_progress);

}  // namespace brokersim
