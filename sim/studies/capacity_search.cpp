#include "sim/studies/capacity_search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/metrics/metric.hpp"

namespace brokersim {
namespace {

constexpr double precision = 1.015;  ///< between the highest rate that held and the lowest that did not
constexpr double highest_rate = 1e7;
constexpr double lowest_rate = 1e-4;

// The size of a probe.
constexpr double usual_messages = 120'000;
constexpr double fewest_messages = 120;
constexpr double usual_events = 6e6;
constexpr double most_events = 30e6;
constexpr double most_stored_bytes = 4e9;
constexpr double enough_arrivals = 35'000;  ///< in a third of a probe; chance then moves a rate by about 0.5%

struct Trial {
  double rate = 0;
  Probe probe;
  Bottleneck failure;
};

struct Bracket {
  std::optional<Trial> held;
  std::optional<Trial> failed;
};

/// Closes in on the limit from `rate`. A probe's load says where the limit should be, so that two more
/// usually settle it. Where that aim keeps missing, steps widen until there is a bracket, which is then
/// halved.
Bracket search(double rate, double ceiling, const std::function<Trial(double)>& attempt) {
  Bracket bracket;
  auto& [held, failed] = bracket;
  for (int tries = 0;; ++tries) {
    const Trial trial = attempt(rate);
    (trial.failure.kind == Limit::none ? held : failed) = trial;
    if (held && (held->rate >= ceiling || (failed && failed->rate <= held->rate * precision * 1.0001)))
      return bracket;
    if (!held && rate <= lowest_rate) return bracket;

    const double load = trial.probe.load;
    const bool can_aim = trial.failure.kind == Limit::none ? load > 0 : load > 1;
    const double aim = 0.994 * rate / std::max(load, 1e-3);
    const double stride = std::min(16.0, std::pow(precision, std::exp2(std::max(0, tries - 2))));
    if (!failed) {
      rate = std::min(ceiling, can_aim ? std::max(aim, rate * stride) : rate * 16);
    } else if (!held) {
      const double blind = std::max(1 / 16.0, std::pow(0.9, std::exp2(tries)));
      rate = std::max(lowest_rate, can_aim ? std::min(aim, rate / stride) : rate * blind);
    } else if (can_aim && tries < 6 && aim < failed->rate && aim * precision > held->rate) {
      rate = std::max(held->rate * precision, std::min(aim, failed->rate / precision));
    } else {
      rate = std::sqrt(held->rate * failed->rate);
    }
  }
}

class CapacitySearch {
 public:
  explicit CapacitySearch(const Scenario& scenario)
      : workload_(scenario), pilot_(pilot_of(workload_)), events_(pilot_.events), notes_(workload_.notes()) {}

  SustainableLoad run() {
    Bracket bracket = find_steady_limit();
    if (bracket.held) bracket = allow_for_bursts(bracket);
    const auto& [held, failed] = bracket;
    if (held) note_fates(held->probe);
    const bool completes_nothing = held && held->probe.completed == 0;
    if (completes_nothing && !workload_.scenario().consumers.empty())
      notes_.emplace_back("Its consumers complete no message.");
    SustainableLoad load{.completes_nothing = completes_nothing, .notes = notes_};
    if (!failed) {
      load.bottleneck.text =
          fmt::format("none: nothing limits it, up to {}", describe(highest_rate, Unit::per_second));
      return load;
    }
    load.rate = held ? held->rate : 0;
    load.bottleneck = failed->failure;
    if (!held) load.notes.emplace_back("No rate is low enough.");
    const Scenario& scenario = workload_.scenario();
    if (held && scenario.service_bus.tier != Tier::ideal) {
      load.utilisation = held->probe.utilisation;
      load.monthly_cost =
          monthly_cost(scenario.prices, scenario.service_bus, held->probe.billed_operations * held->rate);
    }
    return load;
  }

 private:
  /// A rate says little where messages are cheaply got rid of, or wait very long.
  void note_fates(const Probe& seen) {
    for (const auto& [each, fate] :
         {std::pair(seen.unrouted, "unrouted"), std::pair(seen.dead_lettered, "dead-lettered")}) {
      if (each >= 0.01) notes_.push_back(fmt::format("For 100 messages, {:.0f} are {}.", 100 * each, fate));
    }
    if (rotation_seconds_ > 0 && seen.rotation_seconds > 0) {
      notes_.push_back(fmt::format("Sessions outnumber the slots, and wait about {} for their turn.",
                                   approximately(from_seconds(seen.rotation_seconds))));
    }
  }

  void note_few(double messages) {
    if (messages == 0 || messages >= 5'000) return;
    notes_.push_back(
        fmt::format("The probes brought few messages to the bottleneck, so the rate may be off by {:.0f}%.",
                    std::min(100.0, 1 + 100 / std::sqrt(messages))));
  }

  [[nodiscard]] double affordable(double events) const {
    const double messages =
        std::min(events / events_, most_stored_bytes / std::max(1.0, pilot_.stored_bytes));
    return std::max({messages, fewest_messages, 12 * workload_.largest_send()});
  }

  [[nodiscard]] double usual() const { return std::min(usual_messages, affordable(usual_events)); }

  /// Long enough that the first third sees messages to their end, and the timeline's events and the sessions'
  /// turns recur.
  [[nodiscard]] double settling_seconds() const {
    return 6 * std::max({pilot_.drain_seconds, seconds(workload_.period()), rotation_seconds_});
  }

  [[nodiscard]] Duration length_of(double rate, double messages, double wanted_seconds, double events) const {
    const double longest = std::max(messages, affordable(events)) / rate;
    return std::min<Duration>(from_seconds(std::clamp(wanted_seconds, messages / rate, longest)),
                              24h * 365 * 20);
  }

  [[nodiscard]] bool is_short_for_delays(Duration length) const {
    return pilot_.drain_seconds > seconds(length) / 3;
  }

  /// A delay moves work without changing it, and one that outlasts the probe would hide it.
  [[nodiscard]] Probe probe_smoothly(double rate, double scale) const {
    const Duration length = length_of(rate, scale * usual(), settling_seconds(), most_events);
    Scenario scenario = workload_.smooth(rate, length);
    if (is_short_for_delays(length)) remove_delays(scenario);
    return probe(scenario, rate);
  }

  Bracket search_smoothly(double start, double scale) {
    return search(std::clamp(start, lowest_rate, highest_rate), highest_rate, [&](double rate) {
      const Probe seen = probe_smoothly(rate, scale);
      events_ = std::max(pilot_.events, seen.events);
      return Trial{rate, seen, seen.overload.kind != Limit::none ? seen.overload : seen.refusal};
    });
  }

  [[nodiscard]] double probed_seconds(const Trial& trial) const {
    return seconds(length_of(trial.rate, usual(), settling_seconds(), most_events));
  }
  [[nodiscard]] bool outlasts_probe(const Trial& trial) const {
    return 5 * trial.probe.rotation_seconds > probed_seconds(trial);
  }
  [[nodiscard]] bool can_lengthen(const Trial& trial) const {
    return seconds(length_of(trial.rate, usual(), HUGE_VAL, most_events)) > 1.1 * probed_seconds(trial);
  }

  Bracket find_steady_limit() {
    if (pilot_.refusal.kind == Limit::refusal) {
      const Probe slow = probe(workload_.smooth(0.01, from_seconds(100 * fewest_messages)), 0.01);
      if (slow.refusal.kind == Limit::refusal) return {.failed = Trial{.failure = slow.refusal}};
    }
    const double aim = pilot_.utilisation > 0 ? 0.994 / std::max(pilot_.utilisation, store_load()) : 1;
    Bracket bracket = search_smoothly(workload_.rate() * aim, 1);
    if (!bracket.held || !bracket.failed) return bracket;

    // While sessions wait for their first turn, their backlog only seems to grow. Turns may lengthen with the
    // load.
    for (double margin = 1; outlasts_probe(*bracket.failed) && can_lengthen(*bracket.failed); margin *= 4) {
      rotation_seconds_ = margin * bracket.failed->probe.rotation_seconds;
      bracket = search_smoothly(bracket.held->rate, 1);
      if (!bracket.held || !bracket.failed) return bracket;
    }
    if (outlasts_probe(*bracket.failed))
      notes_.emplace_back(
          "The probes were short for the sessions' turns, so a higher rate may hold, with long waits.");

    // A bottleneck that sees a small part of the traffic needs longer probes.
    if (const double arrivals = bracket.failed->probe.arrivals; arrivals > 0 && arrivals < enough_arrivals) {
      const double scale = std::min(enough_arrivals / arrivals, affordable(most_events / 2) / usual());
      if (scale > 1.5) bracket = search_smoothly(bracket.held->rate, scale);
    }
    if (!bracket.held || !bracket.failed) return bracket;
    note_few(bracket.failed->probe.arrivals);
    if (rotation_seconds_ == 0 && settling_seconds() * bracket.held->rate > affordable(most_events))
      notes_.emplace_back("The probes were short for the scenario's delays or recurring events.");
    return bracket;
  }

  /// The pilot is too short for its backlogs to mean anything, so its load counts only if it is the broker's.
  [[nodiscard]] double store_load() const { return pilot_.overload.kind == Limit::store ? pilot_.load : 0; }

  /// Bursts do not make a backlog grow, but they can have a send refused or break a condition. Those get
  /// likelier with time, so they are judged over the scenario's own length, within bounds.
  Bracket allow_for_bursts(const Bracket& steady) {
    const Duration own = std::max<Duration>(workload_.length(), 20s);
    const double wanted = std::max(seconds(own), settling_seconds());
    const auto length = [&](double rate) {
      return length_of(rate, workload_.scenario().expectations.empty() ? fewest_messages : usual(), wanted,
                       usual_events / 2);
    };
    Bracket bursty = search(steady.held->rate, steady.held->rate, [&](double rate) {
      Probe seen = probe(workload_.bursty(rate, length(rate)), rate, Outlook::quotas);
      if (seen.refusal.kind == Limit::quota && length(rate) > own)  // it may have filled only afterwards
        seen = probe(workload_.bursty(rate, own), rate, Outlook::quotas);
      seen.load = 0;
      const Filling& filling = seen.filling;
      if (seen.refusal.kind == Limit::none && !filling.pile.empty() && length(rate) < workload_.length() &&
          filling.seconds < seconds(workload_.length()))
        return Trial{rate, seen, {Limit::quota, "the size quota of " + filling.owner}};
      return Trial{rate, seen, seen.refusal};
    });
    if (!bursty.held) return bursty;
    const Filling filling = bursty.held->probe.filling;
    if (!filling.pile.empty()) {
      notes_.push_back(fmt::format("Messages pile up in {}. If that goes on, {} is full after {}.",
                                   filling.pile, filling.owner,
                                   approximately(from_seconds(filling.seconds))));
    }
    if (!bursty.failed) return steady;
    if (is_short_for_delays(length(bursty.held->rate)))
      bursty.held->probe = probe_smoothly(bursty.held->rate, 1);
    if (bursty.failed->probe.refusal.kind == Limit::none) {
      note_few(filling.messages);
    } else if (bursty.failed->failure.kind != Limit::quota || filling.pile.empty()) {
      notes_.push_back(fmt::format("This is judged over {} of the scenario's own arrivals.",
                                   approximately(length(bursty.held->rate))));
    }
    if (steady.failed) {
      notes_.push_back(fmt::format("An even load is kept up with until {}, where the limit is {}.",
                                   describe(steady.held->rate, Unit::per_second),
                                   steady.failed->failure.text));
    }
    return bursty;
  }

  SteadyWorkload workload_;
  Probe pilot_;
  double rotation_seconds_ = 0;
  double events_;  ///< for each message; idle clients add to it at low rates
  std::vector<std::string> notes_;
};

}  // namespace

Probe pilot_of(const SteadyWorkload& workload) {
  const double sends = std::max(30.0, static_cast<double>(workload.scenario().producers.size()));
  const double rate = workload.rate();
  const double messages = std::max(sends, 3 * workload.largest_send());
  Scenario scenario = workload.smooth(rate, std::max<Duration>(from_seconds(messages / rate), 1us));
  scenario.drain = 24h;
  std::erase_if(scenario.timeline, [](const Intervention& event) { return event.every.has_value(); });
  return probe(scenario, rate);
}

SustainableLoad find_capacity(const Scenario& scenario) { return CapacitySearch(scenario).run(); }

}  // namespace brokersim
