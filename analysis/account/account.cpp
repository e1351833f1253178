#include "analysis/account/account.hpp"

#include <fmt/core.h>

namespace brokersim {

std::vector<Imbalance> audit(const Results& results) {
  std::vector<Imbalance> imbalances;
  for (std::uint32_t id = 0; id < results.entities.size(); ++id) {
    const Tally& tally = *results.entities[id].tally;
    const auto report = [&](std::string what) { imbalances.push_back({EntityId{id}, std::move(what)}); };
    for (const auto state : {MessageState::active, MessageState::deferred, MessageState::scheduled}) {
      if (tally.stock[state] == tally.remaining[state]) continue;
      report(fmt::format("{} copies: the history leaves {}, but the broker holds {}", name_of(state),
                         tally.stock[state], tally.remaining[state]));
    }
    if (const auto count = tally[Count::left_twice]) report(fmt::format("copies that left twice: {}", count));
    if (const auto count = tally[Count::vanished])
      report(fmt::format("copies gone without leaving: {}", count));
  }
  return imbalances;
}

}  // namespace brokersim
