#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include <boost/container/small_vector.hpp>

#include "models/base/ids.hpp"

namespace brokersim {

/// A set of a category's indices. It keeps runs, so a long outage costs no more than one message.
class IndexSet {
 public:
  void insert(std::uint64_t index);
  void erase(std::uint64_t index) {
    if (runs_) erase_from_runs(index);
  }
  [[nodiscard]] std::int64_t count_below(std::uint64_t limit) const;

 private:
  struct Runs;
  struct Delete {
    void operator()(Runs* runs) const;
  };

  void erase_from_runs(std::uint64_t index);

  std::unique_ptr<Runs, Delete> runs_;
};

/// The highest index that has passed some point.
struct HighWater {
  std::uint64_t index = 0;

  /// Lets `next` pass, and tells whether a later one passed before it.
  bool passes_behind(std::uint64_t next) {
    index = std::max(index, next);
    return next < index;
  }
};

/// One convoy at one entity.
struct Lane {
  EntityId entity = EntityId::none;
  std::uint32_t running = 0;  ///< messages in handlers
  std::uint64_t call = 0;     ///< the handler call that began last
  HighWater sent;
  HighWater enqueued;
  HighWater delivered;
  HighWater started;
  HighWater processed;
  IndexSet unprocessed;  ///< those that have left, or remain at the end

  [[nodiscard]] std::int64_t gaps() const { return unprocessed.count_below(processed.index); }
};

/// Messages that claim an order, followed separately at each entity they reach.
struct Convoy {
  Convoy() = default;
  Convoy(Convoy&&) = default;

  boost::container::small_vector<Lane, 1> lanes;  ///< by entity

  Lane& operator[](EntityId entity) {
    if (!lanes.empty() && lanes.front().entity == entity) return lanes.front();
    return find_or_add(entity);
  }
  [[nodiscard]] const Lane* find(EntityId entity) const;

 private:
  Lane& find_or_add(EntityId entity);
};

}  // namespace brokersim
