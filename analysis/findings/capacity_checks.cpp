// Work that waits: idle or stalled consumers, backlogs and quotas.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "analysis/findings/diagnosis.hpp"
#include "analysis/metrics/metric.hpp"
#include "analysis/metrics/selector.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

using Found = std::optional<Finding>;

/// A shorter spell of hoarding or of one hot session is not worth a finding.
constexpr double least_spell_seconds = 10;
/// What does not wait for a consumer matters only if it fills the quota this soon.
constexpr Duration quota_horizon = 90 * 24h;

std::string about(double seconds) { return approximately(from_seconds(seconds)); }

std::int64_t slots_of(const Case& at) {
  std::int64_t slots = 0;
  for (const Client* client : at.consumers) slots += client->session_slots;
  return slots;
}

bool backlog_grows(const Case& at, MessageState state) {
  if (!at.seen.trend || !at.seen.trend->grows(state)) return false;
  const bool has_stayed = 2 * at.tally.stock[state] >= at.seen.trend->span().to.waiting[state];
  return has_stayed || (state == MessageState::active && at.run.watch.load_was_sustained());
}

Found hoarding(const Case& at) {
  const Symptoms& seen = at.seen;
  // It should have cost the average message a second.
  if (seen.hoarded_seconds < least_spell_seconds ||
      seen.hoarded_message_seconds < static_cast<double>(at.tally[Count::deliveries]))
    return {};
  return Finding{
      FindingKind::hoarding,
      fmt::format("{} kept up to {} waiting in its buffer while {} had nothing to do, for about {} (CLI-7).",
                  seen.hoarder->name, counted(seen.largest_hoard, "message"),
                  counted(seen.idle_instances, "other instance"), about(seen.hoarded_seconds)),
      {{"buffered", seen.largest_hoard},
       {"idle_instances", seen.idle_instances},
       {"lasted", seen.hoarded_seconds}},
      fmt::format("Lower {} from {}; slow handlers need none.", key_of(*seen.hoarder, "prefetch_count"),
                  seen.hoarder->prefetch_count)};
}

Found idle_session_slots(const Case& at) {
  const SessionWatch* sessions = at.seen.sessions.get();
  if (sessions == nullptr || sessions->accepts == 0 || sessions->held_slot_seconds == 0) return {};
  const auto accepts = static_cast<double>(sessions->accepts);
  const double idle = sessions->idle_slot_seconds / sessions->held_slot_seconds;
  const double wait = sessions->wait_seconds / accepts;
  // A timeout that is short already is to blame only if the slots cannot keep up.
  const bool is_costly = sessions->idle_slot_seconds / accepts > 2 || backlog_grows(at, MessageState::active);
  if (idle < 0.5 || wait < 1 || !is_costly) return {};
  return Finding{
      FindingKind::idle_session_slots,
      fmt::format("Sessions waited up to {} for one of {}, which meanwhile spent {} of their time holding "
                  "sessions that had no message (CLI-13).",
                  approximately(sessions->longest_wait.time), counted(slots_of(at), "slot"), percent(idle)),
      {{"longest_wait", seconds(sessions->longest_wait.time)}, {"idle_share", idle}, {"slots", slots_of(at)}},
      fmt::format("Lower {}, which is a minute unless set, or raise {}.",
                  at.consumer_key("session_idle_timeout"), at.consumer_key("max_concurrent_sessions"))};
}

Found starved_sessions(const Case& at) {
  const SessionWatch* sessions = at.seen.sessions.get();
  if (sessions == nullptr || sessions->most_overtaken.time < 30s) return {};
  const auto& [session, overtaken] = sessions->most_overtaken;
  return Finding{
      FindingKind::starved_sessions,
      fmt::format("Session {} had no slot while other sessions completed messages that came {} after its "
                  "own. A session keeps its slot for as long as messages keep coming (CLI-13).",
                  session, approximately(overtaken)),
      {{"overtaken_by", seconds(overtaken)},
       {"longest_wait", seconds(sessions->longest_wait.time)},
       {"slots", slots_of(at)}},
      fmt::format("Set {} so that sessions take turns, or raise {}.",
                  at.consumer_key("release_session_after"), at.consumer_key("max_concurrent_sessions"))};
}

Found hot_session(const Case& at) {
  if (!at.seen.sessions || at.seen.sessions->heat.seconds < least_spell_seconds) return {};
  const SessionWatch::Heat& heat = at.seen.sessions->heat;
  return Finding{
      FindingKind::hot_session,
      fmt::format("Session {} is the bottleneck: it had up to {} while only {} of {} had work, for about {}. "
                  "One receiver owns a session, so more instances cannot help (SESS-4).",
                  heat.session, counted(heat.backlog, "message"), heat.held, counted(slots_of(at), "slot"),
                  about(heat.seconds)),
      {{"backlog", heat.backlog},
       {"busy_slots", heat.held},
       {"slots", slots_of(at)},
       {"lasted", heat.seconds}},
      fmt::format("Spread the messages over more sessions, with the producer's session_id or categories, "
                  "or shorten {}.",
                  at.consumer_key("processing"))};
}

Found receive_refused(const Case& at) {
  const Client* client = at.seen.refused_consumer;
  const Error error = at.seen.receive_error;
  const std::int64_t waiting = at.tally.remaining[MessageState::active];
  if (client == nullptr || waiting == 0 || is_transient(error)) return {};
  for (const Client* each : at.consumers) {
    if (at.run.watch[*each].last_start > at.seen.last_refused_receive) return {};
  }
  return Finding{
      FindingKind::receive_refused,
      fmt::format("The broker refused to let {} receive, with {}, and the run ended with {} waiting.",
                  client->group, name_of(error), counted(waiting, "message")),
      {{"waiting", waiting}, {"last_refusal", seconds(at.seen.last_refused_receive)}},
      error == Error::unauthorized_access
          ? fmt::format("Add listen to {}.", key_of(*client, "rights"))
          : fmt::format("Check {}, {} and what the timeline does to {}.", key_of(*client, "from"),
                        at.key("status"), at.facts.path)};
}

std::pair<std::string_view, std::string> cause_and_cure_of_stall(const Case& at, const Client& stalled,
                                                                 bool is_running) {
  if (is_running)
    return {"Its handlers have not returned", "Put a bound on " + key_of(stalled, "processing")};
  if (stalled.presence == Presence::away)
    return {"It paused or crashed and did not come back", "Give the pause or crash a lasting, or resume it"};
  if (at.seen.ignored > 0)
    return {"A client goes silent once it holds too many unsettled messages",
            fmt::format("Settle every message in {}, or raise {}", key_of(stalled, "handler"),
                        key_of(stalled, "max_unsettled"))};
  return {"The broker gave it nothing, as happens while receiving is disabled",
          fmt::format("Check {}, in the timeline too, and {}", at.key("status"), key_of(stalled, "rights"))};
}

Found stalled_consumer(const Case& at) {
  Time last_start = Time::min();
  std::int64_t running = 0;
  std::int64_t waiting = at.tally.remaining[MessageState::active];
  const Client* stalled = nullptr;
  for (const Client* client : at.consumers) {
    const Activity activity = at.run.watch[*client];
    last_start = std::max(last_start, activity.last_start);
    running += activity.running;
    waiting -= activity.running * client->batch;
    const bool should_receive = activity.last_start != Time::min()
                                    ? client->presence != Presence::stopped
                                    : client->presence == Presence::receiving && !at.run.results.unfinished &&
                                          at.tally[Count::deliveries] == 0;
    if (should_receive) stalled = client;
  }
  if (stalled == nullptr || waiting <= 0 ||
      (at.seen.receive_error != Error::none && at.seen.last_refused_receive >= last_start) ||
      at.facts.forward_to != EntityId::none)
    return {};
  last_start = std::max(last_start, Time{});
  const Duration quiet = at.run.history.now - last_start;
  if (at.run.results.unfinished && quiet < 5min) return {};
  const auto [cause, cure] = cause_and_cure_of_stall(at, *stalled, running > 0);
  return Finding{
      FindingKind::stalled_consumer,
      fmt::format("{} started no handler after {}, with no error, and left {} waiting. {}.", stalled->group,
                  approximately(last_start.time_since_epoch()), counted(waiting, "message"), cause),
      {{"waiting", waiting}, {"last_start", seconds(last_start)}},
      cure + "."};
}

/// Why the consumers do not keep up, as far as the run shows it.
std::string cure_for_consumers(const Case& at) {
  if (receive_refused(at) || stalled_consumer(at))
    return "Get the consumer to receive, as the finding above says";
  const std::string more = fmt::format(
      "raise {} or {}", at.consumer_key("instances"),
      at.consumer_key(at.facts.requires_session ? "max_concurrent_sessions" : "max_concurrent_calls"));
  if (at.tally[Count::throttled] > 0) return "Cure the throttling first, and only then " + more;
  const bool is_idle = 2 * at.seen.busy_call_seconds < at.seen.call_seconds;
  if (is_idle) {
    const Trend::Growth span = at.seen.trend->span();
    // Work is in nanoseconds on Premium. Standard's credits come to next to nothing here.
    const double units = span.per_second(from_nanoseconds(span.to.work - span.from.work).count()) / 1e9;
    if (units >= 0.9)
      return fmt::format(
          "Handlers were mostly idle while the namespace did the work of {:.1f} messaging units. If that is "
          "all it has, raise namespace.messaging_units; otherwise {}",
          units, more);
  }
  if (is_idle && !at.facts.requires_session)
    return fmt::format(
        "Handlers were mostly idle, so unless another finding holds the consumer back, look at its latency "
        "and link, {} and, on Premium, namespace.messaging_units",
        at.consumer_key("prefetch_count"));
  return fmt::format(
      "Unless another finding holds the consumer back, {}. If its handlers use cpu, the cores of its host "
      "may be the limit instead",
      more);
}

/// What is piling up, and what to do about it.
std::pair<std::string_view, std::string> describe_pile(const Case& at, std::optional<MessageState> state) {
  const auto& [run, id, facts, tally, seen, consumers] = at;
  if (!state) return {"session state", "Clear each session's state when the session ends (SESS-16)"};
  if (state == MessageState::scheduled)
    return {"scheduled messages",
            "Shorten the sender's delay, as scheduled messages use the quota (QUOTA-3)"};
  if (state == MessageState::deferred)
    return {"deferred messages", "Fetch them, with a consumer's recover_deferred_every"};
  if (facts.forward_to != EntityId::none)
    return {"messages waiting to be forwarded",
            fmt::format("Make room in {}, or raise the namespace's capacity",
                        run.history[facts.forward_to].path)};
  if (consumers.empty() && is_sub_queue(facts.role))
    return {"dead letters, which never expire",
            fmt::format("Cure their cause, or add a consumer with from: {}", facts.path)};
  if (consumers.empty())
    return {"messages that no consumer receives",
            fmt::format("Add a consumer with from: {}, delete it, or set {}", facts.path,
                        run.key_of(id, "default_message_time_to_live"))};
  if (seen.ignored > 0 && seen.trend &&
      2 * seen.ignored >= seen.trend->span().to.waiting[MessageState::active])
    return {"messages that handlers leave unsettled, each locked until its lock runs out",
            fmt::format("Settle every message in {}, with retry_later for a passing fault, or lower {}",
                        at.consumer_key("handler"), at.key("lock_duration"))};
  return {"messages waiting for a consumer", cure_for_consumers(at)};
}

Found quota_full(const Case& at) {
  const EntityId top = at.run.history.top_of(at.id);
  const Symptoms& seen = at.run.watch[top];
  if (!seen.filler || seen.filler->entity != at.id) return {};
  const Bytes quota = at.run.history[top].max_size;
  const double share = static_cast<double>(seen.filler->size.count) / static_cast<double>(quota.count);
  const auto [pile, cure] = describe_pile(at, seen.filler->state);
  return Finding{FindingKind::quota_full,
                 fmt::format("{} was full at {} and refused {} (QUOTA-1). Of its {}, {} held {}: {}.",
                             at.run.history[top].path, approximately(seen.full_at.time_since_epoch()),
                             counted(seen.refused_as_full, "message"), to_string(quota), at.facts.path,
                             percent(share), pile),
                 {{"refused", seen.refused_as_full},
                  {"full_at", seconds(seen.full_at)},
                  {"share_of_quota", share},
                  {"max_size", quota.count}},
                 fmt::format("{}. Raising {} buys time.", cure, at.run.key_of(top, "max_size"))};
}

/// The share of the sends in the trend's span that is new load, and not the producers catching up.
double share_of_new_load(const Record& run, EntityId top) {
  if (!run.watch[top].trend) return 1;
  const auto [from, to] = run.watch[top].trend->span();
  const std::int64_t caught_up = from.unsent - to.unsent;
  const std::int64_t sent = to.sent - from.sent;
  return caught_up > 0 && caught_up < sent ? 1 - static_cast<double>(caught_up) / static_cast<double>(sent)
                                           : 1;
}

/// From the start of the run, if everything that shares the quota goes on as it did.
double seconds_until_full(const Record& run, EntityId top, Time measured_at) {
  double stored = 0;
  double per_second = 0;
  for (const EntityId member : run.watch.family_of(top)) {
    if (!run.watch[member].trend) continue;
    const Trend::Growth span = run.watch[member].trend->span();
    stored += static_cast<double>(span.to.stored.count);
    if (span.to.stored > span.from.stored)
      per_second += span.per_second((span.to.stored - span.from.stored).count);
  }
  per_second *= share_of_new_load(run, top);
  const double room = std::max(0.0, static_cast<double>(run.history[top].max_size.count) - stored);
  return per_second > 0 ? seconds(measured_at) + room / per_second : seconds(forever);
}

Found growing_backlog(const Case& at) {
  for (const MessageState state : {MessageState::active, MessageState::scheduled, MessageState::deferred}) {
    if (!backlog_grows(at, state)) continue;
    const EntityId top = at.run.history.top_of(at.id);
    if (at.run.watch[top].filler) return {};
    const Trend::Growth span = at.seen.trend->span();
    const double full_at = seconds_until_full(at.run, top, span.to.time);
    const bool awaits_consumer =
        state == MessageState::active && !(is_sub_queue(at.facts.role) && at.consumers.empty());
    if (!awaits_consumer && full_at > seconds(quota_horizon)) continue;
    const double rate =
        share_of_new_load(at.run, top) * span.per_second(span.to.waiting[state] - span.from.waiting[state]);
    const auto [pile, cure] = describe_pile(at, state);
    return Finding{
        FindingKind::growing_backlog,
        fmt::format("It grew by {} while the load lasted, to {}: {}. At that rate the {} of {} is full {} "
                    "after the start, and then every send to it is refused.",
                    describe(rate, Unit::per_second), with_commas(span.to.waiting[state]), pile,
                    to_string(at.run.history[top].max_size), at.run.history[top].path, about(full_at)),
        {{"growth_per_second", rate}, {"backlog", span.to.waiting[state]}, {"full_at", full_at}},
        cure + "."};
  }
  return {};
}

Found backlog_at_senders(const Case& at) {
  const Symptoms& seen = at.seen;
  if (!seen.trend || !seen.trend->grows_at_senders() || !at.run.watch.load_was_sustained()) return {};
  const Trend::Growth span = seen.trend->span();
  const double rate = span.per_second(span.to.unsent - span.from.unsent);
  const bool is_known = seen.producer != nullptr && !seen.has_several_producers;
  return Finding{
      FindingKind::growing_backlog,
      fmt::format("Messages were created faster than they could be sent. Those still at the sender, where no "
                  "count of the broker's shows them, grew by {} while the load lasted, to {}.",
                  describe(rate, Unit::per_second), with_commas(span.to.unsent)),
      {{"growth_per_second", rate}, {"unsent", span.to.unsent}},
      at.tally[Count::throttled] > 0
          ? "Cure the throttling, which keeps sends waiting for a retry."
          : fmt::format("If {} is set, raise it or send in batches, as each send takes a round trip of "
                        "latency. Otherwise look at the bandwidth of the link of the producer's host and, on "
                        "Premium, at namespace.messaging_units.",
                        is_known ? key_of(*seen.producer, "max_in_flight") : "a producer's max_in_flight")};
}

}  // namespace

std::span<const Check> capacity_checks() {
  static constexpr std::array checks{hoarding,    idle_session_slots, starved_sessions,
                                     hot_session, receive_refused,    stalled_consumer,
                                     quota_full,  growing_backlog,    backlog_at_senders};
  return checks;
}

}  // namespace brokersim
