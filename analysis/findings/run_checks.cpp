// What befalls a run as a whole: throttling, a cut-off, and nothing processed.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "analysis/findings/diagnosis.hpp"
#include "analysis/metrics/metric.hpp"
#include "analysis/reports/folding.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

using Found = std::optional<Finding>;

/// The like queues or topics that cost the most, and their work.
std::pair<std::string, double> biggest_spender(const Record& run) {
  std::map<EntityId, double> by_top;
  for (std::uint32_t id = 0; id < run.watch.work().size(); ++id)
    by_top[run.history.top_of(EntityId{id})] += run.watch.work()[id];
  std::vector<EntityId> tops;
  tops.reserve(by_top.size());
  for (const auto& entry : by_top) tops.push_back(entry.first);
  std::pair<std::string, double> most;
  for (const LikeEntities& group : fold_alike(run.results, tops)) {
    double work = 0;
    for (const EntityId top : group.members) work += by_top[top];
    if (work > most.second) most = {group.label(), work};
  }
  return most;
}

Found throttling(const Record& run) {
  if (run.watch.throttled().empty()) return {};
  Finding finding{FindingKind::throttling, {}, {{"throttled", 0}}};
  std::string operations;
  std::int64_t refusals = 0;
  for (const auto& [operation, count] : run.watch.throttled()) {
    refusals += count;
    operations += fmt::format("{}{} {}", operations.empty() ? "" : ", ", operation, with_commas(count));
    finding.evidence.emplace_back("throttled." + operation, count);
  }
  finding.evidence.front().value = static_cast<double>(refusals);
  finding.summary = fmt::format("ServiceBusy refused {} ({}).", counted(refusals, "request"), operations);
  if (run.watch.throttled().contains("settle"))
    finding.summary += " A settlement that fails for good means a second delivery.";
  finding.remedy =
      "Lower the load, or buy capacity: namespace.tier premium, with more namespace.messaging_units.";

  const double total = run.watch.all_work();
  if (total == 0) return finding;
  const auto [spender, work] = biggest_spender(run);
  finding.summary += fmt::format(" Of the credits or units spent, {} went to {}", percent(work / total),
                                 spender.empty() ? "queues and topics" : spender);
  finding.evidence.emplace_back("share.busiest_entity", work / total);
  for (const auto& [overhead, amount] : run.watch.overheads()) {
    const double share = amount / total;
    const bool is_filters = overhead == "filters";
    finding.summary +=
        fmt::format("; {} took {}", is_filters ? "filters" : "management calls", percent(share));
    finding.evidence.emplace_back("share." + overhead, share);
    if (share <= 0.5) continue;
    finding.remedy = is_filters
                         ? "Evaluate fewer rules for each message: split the topic, or on Premium use "
                           "correlation in place of sql (THR-2)."
                         : "Make fewer management calls: lower the count of the timeline's manage (THR-2).";
  }
  finding.summary += '.';
  return finding;
}

Found unfinished(const Record& run) {
  if (!run.results.unfinished) return {};
  std::int64_t stored = 0;
  for (const auto& [facts, tally] : run.results.entities) stored += tally->stock.total();
  return Finding{
      FindingKind::unfinished,
      fmt::format("The run was cut off at {} with work pending and {} stored, so its totals are incomplete.",
                  approximately(run.results.simulated_time), counted(stored, "message")),
      {{"stored", stored}, {"ended_at", seconds(run.results.simulated_time)}},
      "Cure any other finding first. If the work only needs more time, raise drain."};
}

Found nothing_processed(const Record& run) {
  if (std::ranges::any_of(run.history.clients,
                          [&](const Client& client) { return run.watch[client].has_succeeded; }))
    return {};
  const Tally all = totals_of(run.results).tally;
  const bool has_consumer = std::ranges::any_of(
      run.history.clients, [](const Client& client) { return client.source != EntityId::none; });
  return Finding{
      FindingKind::nothing_processed,
      fmt::format("No handler succeeded, after {} and {}, so the run proves nothing about order or speed.",
                  counted(all[Count::sent], "accepted send"),
                  counted(all[Count::handler_runs], "handler run")),
      {{"sent", all[Count::sent]}, {"handler_runs", all[Count::handler_runs]}},
      all[Count::sent] == 0 ? "Add a producer under producers, or see why its sends failed."
      : !has_consumer       ? "Add a consumer under consumers whose from is where the messages end up."
      : all[Count::handler_runs] == 0
          ? "Cure any other finding first, or check that a consumer's from is where the messages end up."
          : "Cure any other finding first, or let some entry of the handler complete the message."};
}

}  // namespace

std::span<const RunCheck> run_checks() {
  static constexpr std::array checks{throttling, unfinished, nothing_processed};
  return checks;
}

}  // namespace brokersim
