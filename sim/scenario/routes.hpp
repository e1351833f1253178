#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/broker/topology.hpp"

namespace brokersim {

/// Where messages can go in a loaded topology, whatever its filters. Entities are known by their places in
/// it.
class Routes {
 public:
  explicit Routes(std::span<const EntityDescription> entities);

  /// A topic's subscriptions, or the destination of `forward_to`.
  [[nodiscard]] const std::vector<std::size_t>& next(std::size_t entity) const { return next_[entity]; }
  /// The entities that pass messages or dead letters to this one.
  [[nodiscard]] const std::vector<std::size_t>& sources(std::size_t entity) const { return sources_[entity]; }

  /// Marks the entity and all that its messages can reach. It goes no further where it finds a mark.
  void mark_after(std::size_t entity, std::vector<bool>& marks) const;
  /// The queues and topics that nothing forwards to, and one of each cycle that those do not reach.
  [[nodiscard]] std::vector<std::size_t> entry_points() const;
  /// For each entity, whether its messages or dead letters can reach one that `is_wanted`, itself included.
  [[nodiscard]] std::vector<bool> leading_to(
      const std::function<bool(const EntityDescription&)>& is_wanted) const;

 private:
  using Links = std::vector<std::vector<std::size_t>>;

  std::span<const EntityDescription> entities_;
  Links next_;
  Links targets_;  ///< `next_`, and where dead letters go
  Links sources_;
};

}  // namespace brokersim
