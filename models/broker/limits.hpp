#pragma once

#include <optional>
#include <vector>

#include "models/broker/topology.hpp"

namespace brokersim {

/// What a namespace may hold (ENT-2, ENT-3).
struct Limits {
  static constexpr std::int64_t subscriptions_per_topic = 2'000;
  static constexpr std::int64_t sql_filters_per_topic = 2'000;
  static constexpr std::int64_t correlation_filters_per_topic = 100'000;
  static constexpr std::int64_t session_states_per_entity = 1'000'000;
  static constexpr std::size_t partitions_per_entity = 16;  ///< PART-1

  std::int64_t queues_and_topics;
  std::int64_t partitioned_entities;
  Bytes namespace_size;
  Bytes message;  ///< unless the entity sets its own
  Bytes batch;
  Bytes session_state;
};

Limits limits_of(const NamespaceOptions& options);

/// ENT-8
std::optional<Objection> check_name(std::string_view name, bool is_queue_or_topic);

/// The objections that depend on no other entity: ranges, and what the tier lacks.
std::vector<Objection> check_options(const NamespaceOptions& service_bus, Role role,
                                     const EntityOptions& options);

}  // namespace brokersim
