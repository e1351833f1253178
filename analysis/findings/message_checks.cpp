// Messages that are lost, stranded, misrouted or redelivered.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "analysis/findings/diagnosis.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

using Found = std::optional<Finding>;

/// Fewer messages say little about what a rule admits.
constexpr std::int64_t enough_messages = 20;

std::int64_t part_of(const Case& at, Count whole, std::string_view name) {
  for (const Tally::Part& part : at.tally.parts) {
    if (part.of == whole && part.name == name) return part.count;
  }
  return 0;
}

std::int64_t lost(const Case& at, Loss loss) { return part_of(at, Count::lost, name_of(loss)); }

/// Ends a remedy with a longer lock, unless this one is the longest (ENT-4).
std::string or_longer_lock(const Case& at) {
  return at.facts.lock_duration < 5min ? fmt::format(" Or raise {}.", at.key("lock_duration")) : "";
}

Found swallowed_retry(const Case& at) {
  const std::int64_t count = lost(at, Loss::swallowed_retry);
  if (count == 0) return {};
  return Finding{
      FindingKind::swallowed_retry,
      fmt::format("Duplicate detection discarded {} sent again under the same MessageId. The sender saw "
                  "success and completed the original, so nothing is left to process (DUP-4).",
                  counted(count, "message")),
      {{"lost", count}},
      fmt::format("Give each retry a new id: keep_message_id: false, or a message_id in the handler's send. "
                  "Or turn off {}.",
                  at.run.key_of(at.run.history.top_of(at.id), "requires_duplicate_detection"))};
}

Found unrouted(const Case& at) {
  const std::int64_t count = at.tally[Count::unrouted];
  if (count == 0) return {};
  return Finding{FindingKind::unrouted,
                 fmt::format("{} matched no rule of any subscription, and vanished with no error (SEND-7).",
                             counted(count, "message")),
                 {{"unrouted", count}},
                 fmt::format("Correct the rules under {}, or add a subscription that takes the rest.",
                             at.key("subscriptions"))};
}

Found rule_never_matched(const Case& at) {
  if (at.seen.unmatched_rules.empty() || at.facts.role != Role::subscription) return {};
  const std::int64_t published = at.run.published_to(at.facts.parent);
  // A few messages that all found a home say little about the other rules.
  if (published < enough_messages && (*at.run.results[at.facts.parent].tally)[Count::unrouted] == 0)
    return {};
  std::vector<std::string_view> rules;
  for (const auto& [name, added] : at.seen.unmatched_rules) {
    if (added <= at.run.watch.last_created()) rules.push_back(name);
  }
  if (rules.empty()) return {};
  const std::int64_t errors =
      lost(at, Loss::rule_error) + part_of(at, Count::dead_lettered, name_of(SystemReason::filter_exception));
  return Finding{
      FindingKind::rule_never_matched,
      fmt::format("The rule {}{} matched none of the topic's {}.{}", rules.front(),
                  rules.size() > 1 ? " and " + counted(std::ssize(rules) - 1, "other") : "",
                  counted(published, "message"),
                  errors > 0
                      ? fmt::format(" Rules here failed with an error {} (RULE-8).", counted(errors, "time"))
                      : ""),
      {{"rules", rules.size()}, {"published", published}, {"errors", errors}},
      fmt::format("Compare the names and types in {}.{} with the producer's properties: the text \"2\" is "
                  "not the number 2.",
                  at.key("rules"), rules.front())};
}

Found buffer_lost(const Case& at) {
  const std::int64_t count = lost(at, Loss::receive_and_delete);
  if (count == 0) return {};
  return Finding{FindingKind::buffer_lost,
                 fmt::format("Receive-and-delete removed {} that no handler then processed (LOCK-4, CLI-9).",
                             counted(count, "message")),
                 {{"lost", count}},
                 fmt::format("Set {} to peek_lock.", at.consumer_key("receive_mode"))};
}

Found expired(const Case& at) {
  const std::int64_t count = lost(at, Loss::expired);
  if (count == 0) return {};
  return Finding{
      FindingKind::expired,
      fmt::format("The time to live ran out for {}, dropped unprocessed and with no trace (TTL-4).",
                  counted(count, "message")),
      {{"lost", count}},
      fmt::format("Raise the sender's time_to_live and default_message_time_to_live along the whole path, "
                  "as the shortest holds. Set {} to keep what expires.",
                  at.key("dead_lettering_on_message_expiration"))};
}

Found entity_deleted(const Case& at) {
  const std::int64_t count = lost(at, Loss::entity_deleted);
  if (count == 0) return {};
  return Finding{
      FindingKind::entity_deleted,
      fmt::format("It was deleted with {} in it, unprocessed and not dead-lettered.",
                  counted(count, "message")),
      {{"lost", count}},
      fmt::format(
          "Receive its messages before it goes. If nothing deleted it on purpose, raise or remove {}.",
          at.key("auto_delete_on_idle"))};
}

Found rule_error(const Case& at) {
  const std::int64_t count = lost(at, Loss::rule_error);
  if (count == 0) return {};
  return Finding{FindingKind::rule_error,
                 fmt::format("A rule failed with an error on {}, dropped with no trace (RULE-8).",
                             counted(count, "message")),
                 {{"lost", count}},
                 fmt::format("Correct {}. Set {} to keep the messages on which a rule fails.",
                             at.key("rules"), at.key("dead_lettering_on_filter_evaluation_exceptions"))};
}

Found stranded_deferred(const Case& at) {
  const std::int64_t count = at.tally.remaining[MessageState::deferred] - at.seen.reminders;
  const bool may_be_fetched =
      at.run.results.unfinished && at.tally.remaining[MessageState::active] > at.seen.reminders;
  if (count <= 0 || may_be_fetched) return {};
  const Duration age = at.run.history.now - at.seen.oldest_deferred;
  return Finding{
      FindingKind::stranded_deferred,
      fmt::format("Nobody came back for {}, the oldest enqueued {} before the end. A deferred message "
                  "never expires by itself, and holds its quota for ever (DEF-10).",
                  counted(count, "deferred message"), approximately(age)),
      {{"deferred", count}, {"oldest_age", seconds(age)}},
      fmt::format(
          "{}For a handler's defer, give it a fetch_after or set {}.",
          at.run.results.has_categories
              ? "If a wait_for holds them, give it a timeout: nothing else ends a wait that is never met. "
              : "",
          at.consumer_key("recover_deferred_every"))};
}

/// Whether a subscription got every message of its topic, enough of them by the rules that replaced $Default.
bool wants_everything(const Case& at) {
  if (at.facts.role != Role::subscription) return false;
  const Tally& topic = *at.run.results[at.facts.parent].tally;
  std::int64_t published = topic[Count::sent] - topic[Count::duplicates_dropped];
  for (const EntityId feeder : at.run.feeders_of(at.facts.parent))
    published += (*at.run.results[feeder].tally)[Count::forwarded];
  return at.tally[Count::enqueued] == published && published - at.seen.leaked >= enough_messages;
}

Found default_rule_leak(const Case& at) {
  if (at.seen.leaked == 0 || at.seen.rules == 0 || wants_everything(at)) return {};
  return Finding{FindingKind::default_rule_leak,
                 fmt::format("The rule $Default let in {}, wanted or not, in the {} before it was replaced.",
                             counted(at.seen.leaked, "message"), approximately(at.seen.leak_lasted)),
                 {{"admitted", at.seen.leaked}, {"lasted", seconds(at.seen.leak_lasted)}},
                 fmt::format("Create the subscription together with its rules: give {} from the start.",
                             at.key("rules"))};
}

std::string cure_for_forwarding(const Case& at, SystemReason reason) {
  const std::string& to = at.seen.forwards_to;
  switch (reason) {
    case SystemReason::max_transfer_hop_count_exceeded:
      return fmt::format("Shorten the chain: point an earlier forward_to past {} (FWD-9).", at.facts.path);
    case SystemReason::quota_exceeded:
      return fmt::format("Receive from {}, or raise its max_size (FWD-11).", to);
    case SystemReason::messaging_entity_disabled:
      return fmt::format("Set the status of {} to active (FWD-12).", to);
    case SystemReason::messaging_entity_not_found:
      return fmt::format(
          "Keep {} from being deleted, by auto_delete_on_idle too, or delete this source with it (FWD-13).",
          to);
    case SystemReason::session_id_is_null:
      return fmt::format("Give the producer a session_id, as {} requires sessions (FWD-14).", to);
    default:
      return fmt::format("Raise the max_message_size of {}.", to);
  }
}

Found forwarding_failed(const Case& at) {
  const Counts& reasons = at.seen.failed_forwards;
  if (reasons.empty()) return {};
  const auto& [reason, count] = *std::ranges::max_element(reasons, {}, &Counts::value_type::second);
  std::int64_t total = 0;
  for (const auto& each : reasons) total += each.second;
  Finding finding{
      FindingKind::forwarding_failed,
      fmt::format("Forwarding to {} failed for {}, {} for {}. They are dead letters here at the source, "
                  "and the sender saw success (FWD-10).",
                  at.seen.forwards_to, counted(total, "message"), count == total ? "all" : "mostly", reason),
      {{"dead_lettered", total}},
      cure_for_forwarding(at, named<SystemReason>(reason).value_or(SystemReason{}))};
  for (const auto& [name, part] : reasons) finding.evidence.emplace_back(name, part);
  return finding;
}

std::pair<std::string_view, std::string> cause_and_cure_of_loop(const Case& at) {
  switch (at.seen.loop) {
    case Loop::unsettled:
      return {"Its session is closed with it unsettled, which counts no delivery (SESS-14).",
              fmt::format("Settle every message in {}: abandon counts a delivery, and ignore does not.",
                          at.consumer_key("handler"))};
    case Loop::crash:
      return {
          "Each crash drops the link, which frees the session and counts no delivery (SESS-15).",
          fmt::format("Have {} dead_letter such a message before it can crash.", at.consumer_key("handler"))};
    case Loop::dead_letter_queue:
      return {"A dead-letter queue counts no deliveries (DC-8).",
              fmt::format("Have {} complete it, after a send elsewhere if it must be kept.",
                          at.consumer_key("handler"))};
    case Loop::resending:
      return {"Each time it is sent again, its delivery count starts afresh.",
              "Limit the handler entry that sends or retries it, with a when such as \"sim.attempt < 5\"."};
    case Loop::high_limit:
      break;
  }
  return {"The limit on deliveries is too high to end it.",
          fmt::format("Lower {}.", at.key("max_delivery_count"))};
}

Found endless_redelivery(const Case& at) {
  const Symptoms& seen = at.seen;
  if (seen.looping == 0) return {};
  // Where nobody receives, it has been parked.
  if (at.consumers.empty() && at.tally.remaining[MessageState::scheduled] == 0) return {};
  const auto [cause, cure] = cause_and_cure_of_loop(at);
  return Finding{FindingKind::endless_redelivery,
                 fmt::format("The run ended with {} still going round. {} had come back at least {}. {}",
                             counted(seen.looping, "message"), seen.looping_message,
                             counted(seen.rounds, "time"), cause),
                 {{"messages", seen.looping}, {"rounds", seen.rounds}},
                 cure};
}

Found prefetch_lock_expiry(const Case& at) {
  const std::int64_t in_buffer = std::max(at.seen.expired_in_buffer, at.seen.late_starts);
  const std::int64_t count = in_buffer + at.seen.expired_after_buffer;
  if (count == 0 || at.consumers.empty()) return {};
  const Client& client = at.consumer_with_most(&Client::prefetch_count);
  if (client.prefetch_count == 0) return {};
  return Finding{
      FindingKind::prefetch_lock_expiry,
      fmt::format("{} of {} ran out in the prefetch buffer or soon after leaving it. Nothing renews a "
                  "buffered message's lock, and each expiry costs a delivery (CLI-7, CLI-8).",
                  counted(count, "lock"), to_string(at.facts.lock_duration)),
      {{"expired_locks", count},
       {"in_buffer", in_buffer},
       {"prefetch_count", client.prefetch_count},
       {"lock_duration", seconds(at.facts.lock_duration)}},
      fmt::format("Lower {} from {} until the whole buffer is handled within a lock; use 0 if the consumer "
                  "pauses.{}",
                  key_of(client, "prefetch_count"), client.prefetch_count, or_longer_lock(at))};
}

Found lock_too_short(const Case& at) {
  const std::int64_t count = at.seen.expired_in_handler;
  if (count == 0 || at.consumers.empty()) return {};
  const Client& client = at.consumer_with_most(&Client::batch);
  const bool batches = client.batch > 1;
  const bool was_throttled = !batches && at.tally[Count::throttled] > 0;
  const std::string_view cause =
      batches         ? "A batch's locks are never renewed (CLI-21)"
      : was_throttled ? "Renewal had ended (CLI-5, CLI-14), or was throttled and retried too late (CLI-18)"
      : at.facts.requires_session
          ? "Renewal is timed from the session's accept, not from each message (CLI-14)"
          : "Renewal was off, had ended or failed (CLI-5)";
  return Finding{
      FindingKind::lock_too_short,
      fmt::format("{} of {} ran out under a running handler, whose work could then not be settled. {}.",
                  counted(count, "lock"), to_string(at.facts.lock_duration), cause),
      {{"expired_locks", count}, {"lock_duration", seconds(at.facts.lock_duration)}},
      fmt::format("{} {}{}.{}",
                  batches         ? "Set"
                  : was_throttled ? "Cure the throttling, or raise"
                                  : "Raise",
                  key_of(client, batches ? "batch" : "max_auto_lock_renewal_duration"),
                  batches ? " to 1" : "", or_longer_lock(at))};
}

Found abandoned_for_failed_sends(const Case& at) {
  const Symptoms& seen = at.seen;
  const std::string& to = at.run.history[seen.failed_destination].path;
  return Finding{
      FindingKind::rapid_abandon,
      fmt::format("{} by handlers failed, the last to {} with {}. Such a handler abandons its message, which "
                  "used up all {} deliveries of {} (CLI-3, DC-6).",
                  counted(seen.failed_sends, "send"), to, name_of(seen.send_error), seen.abandons,
                  counted(seen.abandoned_to_death, "message")),
      {{"dead_lettered", seen.abandoned_to_death},
       {"deliveries", seen.abandons},
       {"shortest_life", seconds(seen.shortest_life)},
       {"failed_sends", seen.failed_sends}},
      seen.send_error == Error::messaging_entity_disabled
          ? fmt::format("Set {} to active.", at.run.key_of(seen.failed_destination, "status"))
      : seen.send_error == Error::unauthorized_access
          ? fmt::format("Add send to {}.", at.consumer_key("rights"))
          : fmt::format("Cure what makes {} refuse the send in {}.", to, at.consumer_key("handler"))};
}

Found rapid_abandon(const Case& at) {
  const Symptoms& seen = at.seen;
  if (seen.abandoned_to_death == 0) return {};
  if (2 * seen.failed_sends >= seen.abandoned_to_death * seen.abandons) return abandoned_for_failed_sends(at);
  return Finding{
      FindingKind::rapid_abandon,
      fmt::format("Abandoning used up all {} deliveries of {}, one within {} of its arrival. An abandoned "
                  "message comes straight back, with no back-off (LOCK-6, DC-6).",
                  seen.abandons, counted(seen.abandoned_to_death, "message"),
                  approximately(seen.shortest_life)),
      {{"dead_lettered", seen.abandoned_to_death},
       {"deliveries", seen.abandons},
       {"shortest_life", seconds(seen.shortest_life)}},
      fmt::format("In {}, use retry_later with a delay, or pause, for a passing fault, and dead_letter for "
                  "a lasting one.",
                  at.consumer_key("handler"))};
}

}  // namespace

std::span<const Check> message_checks() {
  static constexpr std::array checks{
      swallowed_retry,   unrouted,          rule_never_matched, buffer_lost,
      expired,           entity_deleted,    rule_error,         stranded_deferred,
      default_rule_leak, forwarding_failed, endless_redelivery, prefetch_lock_expiry,
      lock_too_short,    rapid_abandon};
  return checks;
}

}  // namespace brokersim
