#pragma once

#include <span>

#include "models/broker/topology.hpp"
#include "sim/import/host.hpp"

/// The producers and consumers that make an import run.
namespace brokersim::importing {

/// `duration`, `categories` and `producers`: a producer for each entry point.
Entries starter_producers(std::span<const EntityDescription> entities, Notes& notes);

/// `consumers`: one for each queue and subscription that does not forward.
Entry consumers_of_ends(std::span<const EntityDescription> entities, const ConsumerSettings& settings,
                        Notes& notes);

/// A scenario with one consumer, `functions`, whose source is a param.
Entries lone_consumer(const ConsumerSettings& settings, Notes& notes);

}  // namespace brokersim::importing
