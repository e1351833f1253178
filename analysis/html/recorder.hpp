#pragma once

#include <map>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "analysis/html/overtaking.hpp"
#include "analysis/reports/series.hpp"

namespace brokersim::html {

/// Keeps what a run's page shows beyond its results. Its memory follows the topology, not the run's length.
/// It must come after the analysis among the observers.
class Recorder final : public Observer {
 public:
  static constexpr std::size_t most_marks = 30;
  static constexpr std::size_t most_steps = 200;

  /// Messages, by a client's index and an entity. The order is arbitrary.
  using Traffic = absl::flat_hash_map<std::pair<std::uint32_t, EntityId>, std::int64_t>;

  /// A timeline event, pause or crash. Those alike at one instant are one mark.
  struct Mark {
    Time time;
    std::string text;
  };

  struct Depth {
    std::int64_t now = 0;
    std::int64_t peak = 0;
  };

  /// `capacity` is as for `Series`.
  Recorder(const History& events, double capacity, bool follows_script);

  void record(const Event& event) override;

  [[nodiscard]] std::int64_t peak_of(EntityId entity) const;

  const History& history;
  const bool is_script;
  Series series;
  OvertakingWatch overtakings;
  Traffic sends;
  Traffic deliveries;
  std::map<EntityId, std::map<std::string, std::int64_t, std::less<>>> forwards;  ///< by destination's path
  std::vector<Mark> marks;
  bool has_more_marks = false;
  std::vector<std::vector<std::string>> steps;  ///< of a script: time, event, entity, message, detail
  bool has_more_steps = false;

 private:
  void forwarded(const Event& event);
  void mark(const Event& event);
  void step(const Event& event);

  std::vector<Depth> depths_;
};

}  // namespace brokersim::html
