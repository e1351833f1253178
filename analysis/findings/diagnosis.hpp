#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/findings/watch.hpp"

namespace brokersim {

/// All that is known of a run that has ended.
class Record {
 public:
  Record(const History& events, const Watch& seen, const Results& outcome);

  const History& history;
  const Watch& watch;
  const Results& results;

  [[nodiscard]] std::span<const Client* const> consumers_of(EntityId entity) const {
    return consumers_[index_of(entity)];
  }
  /// The entities that have forwarded to it.
  [[nodiscard]] std::span<const EntityId> feeders_of(EntityId entity) const {
    return feeders_[index_of(entity)];
  }
  /// At least this many messages reached the topic's rules.
  [[nodiscard]] std::int64_t published_to(EntityId topic) const { return published_[index_of(topic)]; }

  /// `queues.orders.max_size`. A sub-queue has its owner's keys.
  [[nodiscard]] std::string key_of(EntityId entity, std::string_view key) const;

 private:
  std::vector<std::vector<const Client*>> consumers_;
  std::vector<std::vector<EntityId>> feeders_;
  std::vector<std::int64_t> published_;
};

/// One entity, as a check sees it.
struct Case {
  const Record& run;
  EntityId id;
  const EntityFacts& facts;
  const Tally& tally;
  const Symptoms& seen;
  std::span<const Client* const> consumers;

  [[nodiscard]] std::string key(std::string_view name) const { return run.key_of(id, name); }
  /// `consumers.workers.instances`, of its first consumer.
  [[nodiscard]] std::string consumer_key(std::string_view name) const;
  /// The consumer for which a setting is highest. There must be one.
  [[nodiscard]] const Client& consumer_with_most(std::int64_t Client::* setting) const;
};

std::string key_of(const Client& client, std::string_view key);
using Check = std::optional<Finding> (*)(const Case&);

std::span<const Check> message_checks();
std::span<const Check> capacity_checks();
std::span<const Check> order_checks();

using RunCheck = std::optional<Finding> (*)(const Record&);

std::span<const RunCheck> run_checks();

/// By kind, and within a kind the weightiest first. Like entities share one finding.
std::vector<Finding> diagnose(const Record& run, Scrutiny scrutiny);

}  // namespace brokersim
