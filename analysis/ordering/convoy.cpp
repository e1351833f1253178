#include "analysis/ordering/convoy.hpp"

#include <boost/icl/interval_set.hpp>

namespace brokersim {

struct IndexSet::Runs {
  boost::icl::interval_set<std::uint64_t, std::less, boost::icl::right_open_interval<std::uint64_t>> set;
};

void IndexSet::Delete::operator()(Runs* runs) const { std::default_delete<Runs>{}(runs); }

void IndexSet::insert(std::uint64_t index) {
  if (!runs_) runs_.reset(new Runs);
  runs_->set.add(index);
}

void IndexSet::erase_from_runs(std::uint64_t index) {
  runs_->set.subtract(index);
  if (runs_->set.empty()) runs_.reset();
}

std::int64_t IndexSet::count_below(std::uint64_t limit) const {
  if (!runs_) return 0;
  std::uint64_t count = 0;
  for (const auto& run : runs_->set) count += std::min(run.upper(), limit) - std::min(run.lower(), limit);
  return static_cast<std::int64_t>(count);
}

const Lane* Convoy::find(EntityId entity) const {
  const auto lane = std::ranges::lower_bound(lanes, entity, {}, &Lane::entity);
  return lane != lanes.end() && lane->entity == entity ? &*lane : nullptr;
}

Lane& Convoy::find_or_add(EntityId entity) {
  const auto lane = std::ranges::lower_bound(lanes, entity, {}, &Lane::entity);
  return lane != lanes.end() && lane->entity == entity ? *lane : *lanes.insert(lane, Lane{.entity = entity});
}

}  // namespace brokersim
