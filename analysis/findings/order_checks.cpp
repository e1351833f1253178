// Order that broke, and order that held by luck.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "analysis/findings/causes.hpp"
#include "analysis/findings/diagnosis.hpp"
#include "analysis/metrics/selector.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

using Found = std::optional<Finding>;

constexpr std::string_view cure_for_partitions =
    "Give the producer a session_id or a partition_key for each category.";

/// A step of a path that does not promise order.
struct Weakness {
  std::string step;
  std::string cure;
};

std::string cure_for_competition(const Case& at) {
  return at.facts.requires_session
             ? fmt::format("Set {} to 1.", at.consumer_key("max_concurrent_calls_per_session"))
             : fmt::format("Set {}, so that one call at a time has each category.",
                           at.key("requires_session"));
}

std::optional<Weakness> competition_at(const Case& at) {
  std::int64_t calls = 0;
  for (const Client* client : at.consumers)
    calls = at.facts.requires_session ? std::max(calls, client->calls) : calls + client->calls;
  if (calls < 2) return {};
  return Weakness{
      fmt::format("{} compete for {}", counted(calls, "call"),
                  at.facts.requires_session ? "each session (CLI-12)" : "its messages, with no sessions"),
      cure_for_competition(at)};
}

/// The last weak step on the way into an entity.
std::optional<Weakness> weakness_before(const Record& run, EntityId entity) {
  const EntityId id = run.history.top_of(entity);
  const EntityFacts& top = run.history[id];
  const Symptoms& seen = run.watch[id];
  if (top.role == Role::topic && !top.supports_ordering)
    return Weakness{fmt::format("the topic {} does not support ordering (FWD-7)", top.path),
                    fmt::format("Set {}.", run.key_of(id, "support_ordering"))};
  if (const auto feeders = run.feeders_of(id); !feeders.empty())
    return Weakness{fmt::format("{} forwards to {}, and forwarding only tries to keep order (FWD-7)",
                                run.history[feeders.front()].path, top.path),
                    fmt::format("Send straight to {} in place of {}, or restore the order in the handler "
                                "with wait_for: predecessor.",
                                top.path, run.key_of(feeders.front(), "forward_to"))};
  if (top.partitioned && seen.keyless_sends > 0)
    return Weakness{fmt::format("{} is partitioned, and {} had no session id or partition key (PART-6)",
                                top.path, counted(seen.keyless_sends, "message")),
                    std::string(cure_for_partitions)};
  if (seen.overlapping_sends > 0)
    return Weakness{fmt::format("{} of {} overlapped a later one of the same category (SESS-19)",
                                counted(seen.overlapping_sends, "send"), seen.overlapping_sender->name),
                    fmt::format("Set {} to 1.", key_of(*seen.overlapping_sender, "max_in_flight"))};
  return {};
}

std::string cure_for(const Case& at, Cause cause) {
  const auto or_resequence = [](const std::string& cure) {
    return cure + ", or restore the order in the handler with wait_for: predecessor.";
  };
  switch (cause) {
    case Cause::send: {
      const Client* sender = at.run.watch[at.run.history.top_of(at.id)].overlapping_sender;
      return or_resequence(
          fmt::format("Set {} to 1, with one producer for each category",
                      sender != nullptr ? key_of(*sender, "max_in_flight") : "the producer's max_in_flight"));
    }
    case Cause::schedule:
      return or_resequence("Use pause or abandon in place of retry_later, and send with no delay");
    case Cause::forwarding:
      return or_resequence("Set support_ordering on each topic of the path and avoid forward_to");
    case Cause::partition:
      return std::string(cure_for_partitions);
    case Cause::deferral:
      return or_resequence("Use pause or abandon in place of defer");
    case Cause::redelivery:
      if (at.consumers.empty()) break;
      if (const Client& client = at.consumer_with_most(&Client::prefetch_count); client.prefetch_count > 0)
        return fmt::format("Set {} to 0, as a message that comes back goes behind the buffer.",
                           key_of(client, "prefetch_count"));
      if (competition_at(at)) break;
      return or_resequence(
          fmt::format("Settle each message in {} before the next", at.consumer_key("handler")));
    case Cause::concurrency:
      break;
  }
  return competition_at(at)
             ? cure_for_competition(at)
             : "Give the consumer that sends them here one call, or its source requires_session.";
}

Found order_broken(const Case& at) {
  const std::int64_t count = at.tally[Count::ordering_violations];
  if (count == 0) return {};
  Finding finding{FindingKind::order_broken, {}, {{"violations", count}}};
  Tally::Part main{};
  for (const Tally::Part& part : at.tally.parts) {
    if (part.of != Count::ordering_violations) continue;
    finding.evidence.emplace_back(part.name, part.count);
    if (part.count > main.count) main = part;
  }
  const Cause cause = named<Cause>(main.name).value_or(Cause::concurrency);
  finding.summary = fmt::format(
      "Handlers processed {} after a later one of the same category. The main cause is {}: they {}.",
      counted(count, "message"), main.name, what_happened(cause));
  finding.remedy = cure_for(at, cause);
  return finding;
}

Found order_not_guaranteed(const Case& at) {
  // A consumer that defers sees to the order itself, and dead letters claim none.
  if (at.tally[Count::ordering_violations] > 0 || at.tally[Count::deferrals] > 0 ||
      is_sub_queue(at.facts.role))
    return {};
  if (std::ranges::none_of(at.consumers,
                           [&](const Client* client) { return at.run.watch[*client].has_kept_order; }))
    return {};
  std::optional<Weakness> weakness = competition_at(at);
  if (!weakness) weakness = weakness_before(at.run, at.id);
  if (!weakness) return {};
  return Finding{FindingKind::order_not_guaranteed,
                 fmt::format("Order held over {}, but only in this run: {}.",
                             counted(at.tally[Count::handler_runs], "handler run"), weakness->step),
                 {{"handler_runs", at.tally[Count::handler_runs]}},
                 weakness->cure};
}

}  // namespace

std::span<const Check> order_checks() {
  static constexpr std::array checks{order_broken, order_not_guaranteed};
  return checks;
}

}  // namespace brokersim
