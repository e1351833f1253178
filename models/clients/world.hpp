#pragma once

#include <functional>
#include <map>

#include "models/clients/call.hpp"
#include "models/clients/loop_watch.hpp"
#include "models/clients/platform.hpp"
#include "models/service/service.hpp"
#include "models/workload/categories.hpp"

namespace brokersim {

/// What all clients of a run share.
struct World {
  Service& service;
  Categories& categories;
  const Distribution& latency;
  std::function<Host*(const std::string& name)> find_host;
  bool has_network_faults = false;

  Stock drafts{service.history};  ///< the messages that handlers send
  Pool<Call> calls;
  std::int64_t calls_with_work = 0;  ///< sends and settlements under way
  LoopWatch loop_watch;
  /// Numbers the new ids of `retry_later` in each queue or topic, which is where duplicates are detected.
  std::map<EntityId, std::uint64_t> retries;

  [[nodiscard]] Seed seed() const { return service.broker.options().seed; }
};

}  // namespace brokersim
