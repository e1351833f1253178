#pragma once

#include <map>
#include <set>

#include "analysis/results.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// When a quota would be full.
struct Filling {
  std::string pile;   ///< the entity that takes the most room; empty if nothing piles up
  std::string owner;  ///< the queue or topic
  double seconds = 0;
};

/// Finds the messages that nothing takes away, which a probe is too short to see fill their quota. Their rate
/// is that of the probe's second half, so what is left only once does not count.
class Piles final : public Observer {
 public:
  explicit Piles(const Scenario& scenario);

  void record(const Event& event) override;
  [[nodiscard]] Filling first_to_fill(const Results& results) const;

 private:
  struct Place {
    EntityId entity;
    std::uint8_t partition;
    MessageState state;

    auto operator<=>(const Place&) const = default;
  };
  struct Pile {
    Bytes size;
    Duration time_to_live{};  ///< the longest
  };

  [[nodiscard]] Duration growing_time(const Results& results, Place place, const Pile& pile) const;

  const Scenario& scenario_;
  std::set<std::string> drained_;
  std::map<std::string, const EntityOptions*> options_;  ///< by folded path
  std::map<Place, Pile> piles_;
  std::set<std::uint64_t> large_arrivals_;
};

}  // namespace brokersim
