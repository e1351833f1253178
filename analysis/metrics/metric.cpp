#include "analysis/metrics/metric.hpp"

#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "analysis/metrics/selector.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

template <MessageState state>
Reading stored(const Totals& totals) {
  return totals.tally.stock[state];
}

Reading gaps(const Totals& totals) { return totals.tally[Count::gaps] + totals.tally[Count::open_gaps]; }

Reading throughput(const Totals& totals) {
  if (totals.flow.completed == 0) return 0;
  if (totals.measured_time <= 0s) return std::nullopt;
  return static_cast<double>(totals.flow.completed) / seconds(totals.measured_time);
}

Reading latency_mean(const Totals& totals) {
  return totals.flow.latency.count() > 0 ? Reading{totals.flow.latency.mean_seconds()} : std::nullopt;
}

template <int percent>
Reading latency_within(const Totals& totals) {
  const Histogram& latency = totals.flow.latency;
  if (latency.count() == 0) return std::nullopt;
  return seconds(percent == 100 ? latency.max() : latency.percentile(percent));
}

Reading billed(const Totals& totals) {
  return std::reduce(totals.tally.billed.begin(), totals.tally.billed.end());
}

Reading unfinished(const Totals& totals) { return totals.unfinished ? 1 : 0; }

constexpr Metric counter(std::string_view name, Count count, std::string_view description,
                         Breakdown breakdown = Breakdown::none, Scope scope = Scope::entity) {
  return {name, description, count, nullptr, Unit::count, breakdown, scope};
}

constexpr Metric derived(std::string_view name, Reading (*derive)(const Totals&),
                         std::string_view description, Unit unit = Unit::count,
                         Breakdown breakdown = Breakdown::none, Scope scope = Scope::entity) {
  return {name, description, std::nullopt, derive, unit, breakdown, scope};
}

constexpr std::array table{
    counter("created", Count::created, "messages that producers made"),
    counter("sent", Count::sent, "messages that the broker accepted from clients"),
    counter("send_failed", Count::send_failed, "sends that a client gave up on", Breakdown::error),
    counter("duplicates_dropped", Count::duplicates_dropped, "messages discarded by duplicate detection"),
    counter("unrouted", Count::unrouted, "messages that no subscription took"),
    counter("enqueued", Count::enqueued, "copies that became active in a queue or subscription"),
    counter("forwarded", Count::forwarded, "copies that a queue or subscription forwarded"),
    counter("deliveries", Count::deliveries, "deliveries, repeats included"),
    counter("handler_runs", Count::handler_runs, "handler runs, repeats included"),
    counter("deferrals", Count::deferrals, "deferrals, repeats included"),
    counter("completed", Count::completed, "copies removed by a complete or by receive-and-delete"),
    counter("reprocessed", Count::reprocessed,
            "successful handler runs of a copy that was already processed"),
    counter("stale_reprocessed", Count::stale_reprocessed,
            "reprocessing after a later message of the category", Breakdown::none, Scope::category),
    counter("lost", Count::lost, "accepted, and gone neither processed nor dead-lettered", Breakdown::loss),
    counter("lock_lost", Count::lock_lost, "settlements that came after their lock had gone"),
    counter("throttled", Count::throttled, "requests answered with ServiceBusy"),
    counter("dead_lettered", Count::dead_lettered, "copies moved to a dead-letter queue", Breakdown::reason,
            Scope::owner),
    counter("expired", Count::expired, "copies dropped at the end of their time to live"),
    derived("active", stored<MessageState::active>, "stored copies that are active, locked or not"),
    derived("deferred", stored<MessageState::deferred>, "stored copies that are deferred"),
    derived("scheduled", stored<MessageState::scheduled>, "stored copies that wait for their time"),
    counter("in_dead_letter", Count::in_dead_letter, "copies in dead-letter queues", Breakdown::none,
            Scope::owner),
    counter("in_transfer_dead_letter", Count::in_transfer_dead_letter,
            "copies in transfer dead-letter queues", Breakdown::none, Scope::owner),
    counter("ordering_violations", Count::ordering_violations,
            "copies processed after a later message of their category", Breakdown::cause, Scope::category),
    derived("gaps", gaps, "unprocessed messages that their category went on without", Unit::count,
            Breakdown::none, Scope::category),
    counter("overlaps", Count::overlaps, "handler calls begun while another ran in the category",
            Breakdown::none, Scope::category),
    derived("throughput", throughput, "completed copies a second", Unit::per_second),
    derived("latency_mean", latency_mean, "mean time from creation until processed", Unit::seconds),
    derived("latency_p50", latency_within<50>, "median latency", Unit::seconds),
    derived("latency_p95", latency_within<95>, "95th percentile of latency", Unit::seconds),
    derived("latency_p99", latency_within<99>, "99th percentile of latency", Unit::seconds),
    derived("latency_max", latency_within<100>, "longest latency", Unit::seconds),
    derived("billed_operations", billed, "operations that Azure would bill", Unit::count, Breakdown::billed),
    derived("unfinished", unfinished, "1 if the run was cut off with work pending", Unit::count,
            Breakdown::none, Scope::run),
};

template <NamedEnum E>
std::vector<std::string_view> list_of(std::ptrdiff_t first = 0) {
  return {names_of<E>.begin() + first, names_of<E>.end()};
}

}  // namespace

Totals totals_of(const Results& results) {
  Totals totals{results.elsewhere, {}, results.measured_time, results.unfinished};
  for (const auto& [facts, tally] : results.entities) {
    totals.tally += *tally;
    if (!is_sub_queue(facts.role)) continue;
    totals.tally.stock[MessageState::active] -= tally->stock[MessageState::active];
    for (const Count count : {Count::enqueued, Count::forwarded}) totals.tally[count] -= (*tally)[count];
  }
  totals.flow = totals.tally.ended;
  return totals;
}

Totals totals_of(const Results& results, std::span<const EntityId> entities) {
  Totals totals{{}, {}, results.measured_time, results.unfinished};
  for (const EntityId id : entities) totals.tally += *results[id].tally;
  totals.flow = totals.tally.ended;
  totals.flow += totals.tally.passed_on;
  return totals;
}

Reading Metric::read(const Totals& totals) const {
  return count ? Reading(totals.tally[*count]) : derive(totals);
}

std::vector<std::pair<std::string, std::int64_t>> Metric::parts(const Totals& totals) const {
  std::vector<std::pair<std::string, std::int64_t>> found;
  for (const Tally::Part& part : totals.tally.parts) {
    if (part.of == count) found.emplace_back(part.name, part.count);
  }
  for (std::size_t kind = 0; breakdown == Breakdown::billed && kind < count_of<Billed>; ++kind) {
    if (totals.tally.billed[kind] != 0) found.emplace_back(names_of<Billed>[kind], totals.tally.billed[kind]);
  }
  std::ranges::sort(found, [](const auto& left, const auto& right) {
    return std::tie(right.second, left.first) < std::tie(left.second, right.first);
  });
  return found;
}

std::span<const Metric> metrics() { return table; }

const Metric* find_metric(std::string_view name) {
  const auto* found = std::ranges::find(table, name, &Metric::name);
  return found == table.end() ? nullptr : found;
}

std::vector<std::string_view> part_names(Breakdown breakdown) {
  switch (breakdown) {
    case Breakdown::error:
      return list_of<Error>(1);  // all but `none`
    case Breakdown::loss:
      return list_of<Loss>();
    case Breakdown::cause:
      return list_of<Cause>();
    case Breakdown::billed:
      return list_of<Billed>();
    case Breakdown::reason: {
      std::vector<std::string_view> reasons = list_of<SystemReason>();
      reasons.push_back(no_reason);
      return reasons;
    }
    case Breakdown::none:
      break;
  }
  return {};
}

std::string describe(double value, Unit unit) {
  if (unit == Unit::seconds) return approximately(from_seconds(value));
  if (unit == Unit::count) return with_commas(value);
  return (value >= 100 ? with_commas(value) : fmt::format("{:.3g}", value)) + "/s";
}

}  // namespace brokersim
