#pragma once

#include <map>
#include <set>

#include "models/history/history.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim {

/// When a quota would be full.
struct Filling {
  std::string pile;   ///< the entity that takes the most room; empty if no quota would ever be full
  std::string owner;  ///< the queue or topic
  double seconds = 0;
  double messages = 0;  ///< on which the estimate rests
};

/// Finds what is stored for long, which a probe is too short to see fill its quota. Under a steady load, each
/// copy of the probe stands for a stream of copies that stay as long as it does (Little's law).
class Piles final : public Observer {
 public:
  Piles(const Scenario& scenario, const History& history);

  void record(const Event& event) override;
  [[nodiscard]] Filling first_to_fill() const;

 private:
  /// The ages of its message, in seconds, between which a copy is stored.
  struct Stay {
    EntityId entity;
    std::uint8_t partition;
    double from, to;
    double bytes_a_second;

    [[nodiscard]] double bytes_after(double time) const;
  };
  struct Sum {
    double total = 0;
    double squares = 0;  ///< of its terms, which say how far chance moves it

    void add(double term) {
      total += term;
      squares += term * term;
    }
  };
  struct Quota {
    std::vector<Stay> stays;
    std::map<EntityId, Sum> states;  ///< the changes of session state
  };

  Quota& quota_of(EntityId entity) { return quotas_[history_.top_of(entity)]; }
  void add_stay(const Event& event, Time end);
  [[nodiscard]] Time expected_end(const Event& event) const;
  [[nodiscard]] Time end_if_active(const EntityFacts& entity, const Message& message, Time from) const;
  [[nodiscard]] double bytes_a_second(const Sum& states) const;
  [[nodiscard]] double size_after(double time, const Quota& quota, const EntityFacts& owner) const;
  [[nodiscard]] Filling filling_of(const Quota& quota, const EntityFacts& owner) const;

  const Scenario& scenario_;
  const History& history_;
  Duration length_;
  bool has_short_lived_categories_;
  // By folded path.
  std::map<std::string, const EntityOptions*> options_;
  std::map<std::string, Duration> longest_deferrals_;  ///< of each entity that has consumers
  std::set<std::string> purged_;                       ///< deleted again and again

  std::map<std::pair<EntityId, SequenceNumber>, Time> reminders_;
  std::set<std::uint64_t> large_arrivals_;
  std::map<EntityId, Quota> quotas_;  ///< by queue or topic
};

}  // namespace brokersim
