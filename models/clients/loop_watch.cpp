#include "models/clients/loop_watch.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "models/base/failure.hpp"

namespace brokersim {

void LoopWatch::follow(const History& history, EntityId entity, const Message& message,
                       const Client& client) {
  if (std::has_single_bit(runs_)) {
    producer_ = message.origin.producer;
    number_ = message.origin.number;
    entity_ = entity;
    repeats_ = 0;
    stations_.clear();
  }
  if (message.origin.producer != producer_ || message.origin.number != number_) return;
  const auto is_here = [&](const auto& station) { return station.first == entity; };
  if (stations_.size() < 8 && std::ranges::none_of(stations_, is_here))
    stations_.emplace_back(entity, &client);
  if (entity != entity_) return;
  // When many messages share the loop, each comes round less often.
  if (++repeats_ < (runs_ < 4'000'000 ? 10'000U : 50U)) return;

  std::string loop;
  for (const auto& [place, handler] : stations_)
    loop += fmt::format("{} -> {} -> ", history[place].path, handler->group);
  throw CannotFinish(
      fmt::format("message {} goes round a loop without time passing, at {}: {}{}; give the consumer a "
                  "processing time, or the "
                  "scenario a latency, or end the loop with a condition such as sim.attempt < 5",
                  message.id(), approximately(history.now.time_since_epoch()), loop, history[entity].path));
}

}  // namespace brokersim
