#pragma once

#include <array>
#include <map>

#include "analysis/studies/capacity_study.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// A backlog that grows.
struct Growth {
  Bottleneck bottleneck;
  double share = 0;     ///< of its arrivals that stay
  double arrivals = 0;  ///< at one producer, entity or session in a third of the run
};

/// Follows every place where messages can pile up: each producer, each entity that forwards or has consumers,
/// and each of their sessions. A backlog grows if its lowest level in the last third of `duration` is above
/// its lowest in the middle third. Bursts and batches raise the peaks of a backlog, but only overload its
/// troughs.
class Backlogs final : public Observer {
 public:
  Backlogs(const Scenario& scenario, const History& history);

  void record(const Event& event) override;
  /// The one that grows fastest for its traffic.
  [[nodiscard]] std::optional<Growth> worst();
  /// The longest that an entity takes to give a turn to each lasting session that waits. Call it after
  /// `worst`.
  [[nodiscard]] double rotation_seconds() const;

 private:
  struct Line {
    std::int64_t level = 0;
    std::size_t third = 0;
    std::array<std::int64_t, 4> trough{};  ///< by third, and then the drain
    std::array<std::int64_t, 4> arrived{};
    std::array<std::int64_t, 4> left{};
    Duration held{};  ///< for how long after the first third a session had a receiver

    void change(std::size_t now, std::int64_t by);
    [[nodiscard]] double rise() const { return static_cast<double>(trough[2] - trough[1]); }
    [[nodiscard]] double traffic() const { return static_cast<double>(arrived[1] + arrived[2]) / 2; }
  };

  struct EntityLines {
    Line whole;
    std::int64_t accepts = 0;  ///< of sessions, in the middle and last thirds
    std::map<std::string, Line, std::less<>> sessions;
  };

  struct ProducerLine {
    Line line;
    std::uint64_t last_sent = 0;
  };

  void change(const Event& event, std::int64_t by);
  void sent(const Event& event);
  EntityLines& lines_of(EntityId entity);
  [[nodiscard]] std::size_t third_of(Time time) const;
  void judge_entities(const std::vector<EntityId>& entities, const std::string& consumers);
  [[nodiscard]] Bottleneck blame(EntityId entity, const std::string& consumers) const;
  void consider(double rise, double traffic, double chance, double arrivals, const Bottleneck& bottleneck);

  const Scenario& scenario_;
  const History& history_;
  std::vector<EntityLines> entities_;
  std::vector<ProducerLine> producers_;  ///< by client
  std::optional<Growth> worst_;
};

}  // namespace brokersim
