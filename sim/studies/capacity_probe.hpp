#pragma once

#include "analysis/studies/capacity_study.hpp"
#include "sim/studies/capacity_piles.hpp"

namespace brokersim {

/// What one run at one rate showed. A bottleneck of `Limit::none` means that there is no such trouble.
struct Probe {
  Bottleneck overload;          ///< a resource has more work than it can do, or a backlog grows
  Bottleneck refusal;           ///< a send was refused, or else a condition failed
  double load = 0;              ///< of the busiest thing that could be measured; 1 is full
  double arrivals = 0;          ///< in a third of the run, at the backlog that is the overload
  double utilisation = 0;       ///< of the units or credits
  double rotation_seconds = 0;  ///< after which a session that has to wait for a slot has its turn again
  Filling filling;              ///< with `Outlook::quotas`
  // For each message created:
  double completed = 0;
  double dead_lettered = 0;
  double unrouted = 0;
  double events = 0;
  double stored_bytes = 0;
  double billed_operations = 0;
  double drain_seconds = 0;  ///< for which the run went on after `duration`
};

/// What a probe says of the time after it.
enum class Outlook : std::uint8_t { none, quotas };

/// Runs the scenario, whose producers create `rate` messages a second, in a process of its own.
Probe probe(const Scenario& scenario, double rate, Outlook outlook = Outlook::none);

}  // namespace brokersim
