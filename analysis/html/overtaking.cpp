#include "analysis/html/overtaking.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "analysis/note.hpp"
#include "analysis/wording.hpp"

namespace brokersim::html {
namespace {

using Moment = OvertakingWatch::Moment;

constexpr std::size_t most_turns = 16;
constexpr int tick_steps = 4;

/// One delivery of a message, and the handler run that came of it.
struct Turn {
  const Client* client = nullptr;
  std::uint64_t index = 0;
  Time delivered;
  Time started = never;
  Time ended = never;
  Outcome outcome = Outcome::complete;
};

/// Those whose handler began. If the ring has lost the start of one, it begins with what is left.
std::vector<Turn> turns_in(const std::vector<Moment>& moments) {
  std::vector<Turn> turns;
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<std::size_t>> open;
  for (const Moment& moment : moments) {
    auto& places = open[{moment.client->index, moment.index}];
    const bool ends = moment.kind == EventKind::handler_ended;
    auto place =
        std::ranges::find_if(places, [&](std::size_t i) { return (turns[i].started != never) == ends; });
    if (moment.kind == EventKind::delivered && place != places.end()) {
      turns[*place].delivered = moment.time;  // the earlier delivery came to nothing
    } else if (place == places.end()) {
      place = places.insert(places.end(), turns.size());
      turns.push_back({moment.client, moment.index, ends ? moments.front().time : moment.time});
      if (ends) turns.back().started = turns.back().delivered;
    }
    Turn& turn = turns[*place];
    if (moment.kind == EventKind::handler_started) turn.started = moment.time;
    if (!ends) continue;
    turn.ended = moment.time;
    turn.outcome = moment.outcome;
    places.erase(place);
  }
  std::erase_if(turns, [](const Turn& turn) { return turn.started == never; });
  return turns;
}

Bar::Part part_of(const Turn& turn, const Violation& violation) {
  if (turn.index == violation.index) return Bar::Part::late;
  return turn.index == violation.overtaken_by ? Bar::Part::overtaker : Bar::Part::other;
}

/// Keeps the two messages' turns, and as many of those between them as there is room for. Returns how many
/// of those it left out.
std::size_t narrow(std::vector<Turn>& turns, const Violation& violation) {
  const auto is_principal = [&](const Turn& turn) { return part_of(turn, violation) != Bar::Part::other; };
  const Time first = std::ranges::find_if(turns, is_principal)->delivered;
  std::erase_if(turns, [&](const Turn& turn) { return !is_principal(turn) && turn.ended <= first; });
  std::ranges::stable_sort(turns, std::greater(), [&](const Turn& turn) {
    return std::pair(is_principal(turn) ? 1 + int{is_success(turn.outcome)} : 0,
                     turn.index > violation.index);
  });
  const std::size_t left_out = turns.size() - std::min(turns.size(), most_turns);
  turns.resize(turns.size() - left_out);
  std::ranges::stable_sort(turns, {}, &Turn::delivered);
  return left_out;
}

std::string hint_for(const Turn& turn) {
  if (turn.ended == never) return fmt::format("#{} is still being handled", turn.index);
  return fmt::format("#{} ran for {} and ended in {}", turn.index, approximately(turn.ended - turn.started),
                     name_of(turn.outcome));
}

/// Adds a turn to the first row of its lane that has room for it and its label.
void place(Lane& lane, const Turn& turn, const Violation& violation, Time from) {
  const double span = seconds(std::max(violation.time - from, 1ns));
  const auto at = [&](Time time) { return 100 * seconds(std::min(time, violation.time) - from) / span; };
  const auto is_in_the_way = [&](std::size_t row) {
    return std::ranges::any_of(lane.bars, [&](const Bar& bar) {
      const double reach = bar.is_wait ? bar.width : std::max(bar.width, Bar::label_width);
      return bar.row == row && bar.from + reach > std::min(at(turn.delivered), 100 - Bar::label_width) + 1e-9;
    });
  };
  Bar bar{.part = part_of(turn, violation)};
  while (is_in_the_way(bar.row)) ++bar.row;
  if (turn.started > turn.delivered) {
    Bar& wait = lane.bars.emplace_back(bar);
    wait.is_wait = true;
    wait.hint =
        fmt::format("#{} waited {} at the client", turn.index, approximately(turn.started - turn.delivered));
    wait.from = at(turn.delivered);
    wait.width = at(turn.started) - wait.from;
  }
  bar.has_failed = !is_success(turn.outcome);
  bar.text = fmt::format("#{}", turn.index);
  bar.hint = hint_for(turn);
  bar.from = at(turn.started);
  bar.width = at(turn.ended) - bar.from;
  lane.bars.push_back(bar);
}

std::string_view story_of(Cause cause) {
  switch (cause) {
    case Cause::send:
      return "Its send reached the broker after a later one.";
    case Cause::schedule:
      return "It was scheduled, and became active after a later one.";
    case Cause::forwarding:
      return "It fell behind while the broker passed it on.";
    case Cause::partition:
      return "It was in another partition than a later one.";
    case Cause::redelivery:
      return "It came back to be delivered again, and a later one had gone ahead.";
    case Cause::deferral:
      return "It was deferred while a later one went ahead.";
    case Cause::concurrency:
      break;
  }
  return "Handlers that ran side by side finished out of turn.";
}

}  // namespace

void OvertakingWatch::keep(const Event& event) {
  const Origin& origin = event.message->origin;
  const std::uint64_t category = origin.category->serial;
  ring_[count_++ % ring_size] = {event.time,   category,   origin.index, event.client,
                                 event.entity, event.kind, event.outcome};
  // The analysis takes the mark off a copy that is processed in order.
  if (event.kind != EventKind::handler_ended || !is_success(event.outcome) ||
      !NoteView(event.copy->note).marked())
    return;
  Scene& scene = scenes_.emplace_back(origin.category->name);
  for (std::size_t i = count_ - std::min(count_, ring_size); i < count_; ++i) {
    const Moment& moment = ring_[i % ring_size];
    if (moment.category == category && moment.entity == event.entity) scene.moments.push_back(moment);
  }
}

std::optional<Lanes> OvertakingWatch::lanes_of(const Violation& violation, const History& history) const {
  const auto scene = std::ranges::find_if(scenes_, [&](const Scene& each) {
    const Moment& last = each.moments.back();
    return last.time == violation.time && last.entity == violation.entity && last.index == violation.index &&
           each.category == violation.category;
  });
  if (scene == scenes_.end()) return std::nullopt;
  std::vector<Turn> turns = turns_in(scene->moments);
  const std::size_t left_out = narrow(turns, violation);
  const Time from = turns.front().delivered;

  Lanes lanes{fmt::format("{} #{} was processed after #{}", violation.category, violation.index,
                          violation.overtaken_by),
              fmt::format("In {}, from {}. {}", history[violation.entity].path,
                          approximately(from.time_since_epoch()), story_of(violation.cause))};
  if (std::ranges::count(turns, violation.overtaken_by, &Turn::index) == 0)
    lanes.text += fmt::format(" #{} ran too long before to be shown.", violation.overtaken_by);
  if (left_out > 0)
    lanes.text += fmt::format(" Left out: {}.", counted(static_cast<std::int64_t>(left_out), "other run"));
  std::map<std::uint32_t, Lane> by_client;
  for (const Turn& turn : turns) {
    Lane& lane = by_client[turn.client->index];
    lane.name = turn.client->name;
    place(lane, turn, violation, from);
  }
  for (auto& [client, lane] : by_client) lanes.lanes.push_back(std::move(lane));
  lanes.ticks.emplace_back("0");
  for (int tick = 1; tick <= tick_steps; ++tick)
    lanes.ticks.push_back("+" + approximately((violation.time - from) / tick_steps * tick));
  return lanes;
}

}  // namespace brokersim::html
