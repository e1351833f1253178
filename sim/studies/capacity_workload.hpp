#pragma once

#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// A scenario as a steady load whose rate can be set. Its clients run from start to end, on the topology as
/// the timeline leaves it. Of the timeline's faults, only those that recur without end are kept.
class SteadyWorkload {
 public:
  /// Throws BadInput if the scenario has no rates to scale.
  explicit SteadyWorkload(Scenario scenario);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  /// Of all producers, as written.
  [[nodiscard]] double rate() const;
  /// How long the scenario produces for, as written.
  [[nodiscard]] Duration length() const { return length_; }
  /// The mean time between the rarest of the recurring events.
  [[nodiscard]] Duration period() const;
  /// The most messages that a producer gathers for one send.
  [[nodiscard]] double largest_send() const;
  /// Where the steady load departs from the scenario.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// With the scenario's own arrivals, quotas and conditions.
  [[nodiscard]] Scenario bursty(double rate, Duration length) const;
  /// With even arrivals and room for a backlog, which leaves only the question whether it grows.
  [[nodiscard]] Scenario smooth(double rate, Duration length) const;

 private:
  void find_rates();
  void settle_timeline();
  void keep_consumers_running();
  [[nodiscard]] Scenario scaled(double rate, Duration length, bool is_smooth) const;

  Scenario scenario_;
  std::vector<double> rates_;  ///< by producer
  Duration length_{};
  std::vector<std::string> notes_;
};

/// Producers and handlers then schedule nothing that they send.
void remove_delays(Scenario& scenario);

/// The messages that the producer gathers for one send.
inline std::int64_t messages_a_send(const ProducerSpec& producer) {
  return producer.batch * std::max<std::int64_t>(1, producer.bundle);
}

}  // namespace brokersim
