#pragma once

#include <vector>

#include "analysis/results.hpp"

namespace brokersim {

/// Where the copies that were stored are not those that left, once each, plus those that remain.
std::vector<Imbalance> audit(const Results& results);

}  // namespace brokersim
