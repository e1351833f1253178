#include "analysis/html/topology.hpp"

#include <algorithm>
#include <numeric>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "analysis/metrics/selector.hpp"
#include "analysis/reports/folding.hpp"
#include "analysis/reports/markup.hpp"
#include "analysis/wording.hpp"
#include "models/base/failure.hpp"
#include "models/base/text.hpp"

namespace brokersim::html {
namespace {

constexpr std::size_t most_unfolded = 12;
constexpr std::size_t most_boxes = 30;
constexpr std::size_t most_arrows = 80;
constexpr std::size_t most_name_bytes = 44;

/// An entity's kind is its role.
enum class Kind : std::uint8_t {
  queue,
  topic,
  subscription,
  dead_letters,
  transfer,
  producer,
  consumer,
  script
};
constexpr auto names(Kind /*unused*/) {
  return spelled("queue", "topic", "subscription", "dead-letter queue", "transfer queue", "producer",
                 "consumer", "script");
}

struct Box {
  Kind kind = Kind::queue;
  std::string name;
  std::int64_t members = 1;
  std::int64_t instances = 0;
  std::int64_t peak = 0;  ///< of the fullest member
  std::int64_t left = 0;
  std::int64_t dead_letters = 0;
  std::int64_t traffic = 0;
  bool has_sessions = false;

  void absorb(const Box& other) {
    members += other.members;
    instances += other.instances;
    peak = std::max(peak, other.peak);
    left += other.left;
    dead_letters += other.dead_letters;
    traffic += other.traffic;
    has_sessions &= other.has_sessions;
  }
};

struct Graph {
  std::vector<Box> boxes;
  std::map<std::pair<std::size_t, std::size_t>, std::int64_t> arrows;  ///< messages, from a box to a box

  void link(std::size_t from, std::size_t to, std::int64_t messages) {
    arrows[{from, to}] += messages;
    boxes[from].traffic += messages;
    boxes[to].traffic += messages;
  }

  /// A box for each group. Boxes that are in none must have no arrows.
  [[nodiscard]] Graph merged(const std::vector<LikeNames>& groups) const {
    Graph graph;
    std::vector<std::size_t> places(boxes.size());
    for (const auto& [pattern, members] : groups) {
      Box box = boxes[members.front()];
      box.name = pattern;
      for (const std::size_t member : members) places[member] = graph.boxes.size();
      for (const std::size_t member : std::span(members).subspan(1)) box.absorb(boxes[member]);
      graph.boxes.push_back(std::move(box));
    }
    for (const auto& [ends, messages] : arrows)
      graph.arrows[{places[ends.first], places[ends.second]}] += messages;
    return graph;
  }
};

void add_clients(Graph& graph, const Recorder& recorder) {
  std::map<std::pair<Kind, std::string_view>, std::size_t> groups;
  std::vector<std::size_t> box_of;
  for (const Client& client : recorder.history.clients) {
    const bool consumes = client.source != EntityId::none;
    const Kind kind = recorder.is_script ? Kind::script : consumes ? Kind::consumer : Kind::producer;
    const auto [group, is_new] = groups.try_emplace({kind, client.group}, graph.boxes.size());
    if (is_new) graph.boxes.push_back({kind, client.group});
    box_of.push_back(group->second);
    if (!consumes) continue;
    ++graph.boxes[group->second].instances;
    graph.link(index_of(client.source), group->second, 0);
  }
  for (const auto& [ends, messages] : recorder.sends) {
    if (ends.second != EntityId::none) graph.link(box_of[ends.first], index_of(ends.second), messages);
  }
  for (const auto& [ends, messages] : recorder.deliveries)
    graph.link(index_of(ends.second), box_of[ends.first], messages);
}

/// An entity's box has its id. A sub-queue is drawn only if something leaves it.
Graph graph_of(const Results& results, const Recorder& recorder) {
  Graph graph;
  std::map<std::string, std::size_t> by_path;  // folded, as a name may come back in another case
  for (const auto& [facts, tally] : results.entities) {
    const auto id = static_cast<EntityId>(graph.boxes.size());
    by_path.emplace(folded(facts.path), index_of(id));
    graph.boxes.push_back({.kind = static_cast<Kind>(facts.role),
                           .name = facts.path,
                           .peak = recorder.peak_of(id),
                           .left = tally->stock.total(),
                           .dead_letters = (*tally)[Count::dead_lettered],
                           .has_sessions = facts.requires_session});
  }
  add_clients(graph, recorder);
  for (const auto& [source, destinations] : recorder.forwards) {
    for (const auto& [path, messages] : destinations)
      graph.link(index_of(source), by_path.at(folded(path)), messages);
  }
  std::vector<LikeNames> drawn;
  for (std::size_t id = graph.boxes.size(); id-- > 0;) {  // children first, as they give a parent an arrow
    if (id < results.entities.size()) {
      const auto& [facts, tally] = results.entities[id];
      if (facts.forward_to != EntityId::none) graph.link(id, index_of(facts.forward_to), 0);
      const auto next = graph.arrows.lower_bound({id, 0});
      const bool has_outlet = next != graph.arrows.end() && next->first.first == id;
      if (is_sub_queue(facts.role) && !has_outlet && graph.boxes[id].traffic == 0) continue;
      const bool is_sent_to = facts.role == Role::transfer_queue && (*tally)[Count::sent] > 0;
      if (facts.parent != EntityId::none && !is_sent_to)
        graph.link(index_of(facts.parent), id, (*tally)[Count::enqueued]);
    }
    drawn.push_back({graph.boxes[id].name, {id}});
  }
  std::ranges::reverse(drawn);
  return graph.merged(drawn);
}

Graph folded_by_digits(const Graph& graph) {
  std::vector<KindAndName> boxes;
  boxes.reserve(graph.boxes.size());
  for (const Box& box : graph.boxes) boxes.emplace_back(index_of(box.kind), box.name);
  return graph.merged(fold_names(boxes));
}

/// The boxes with the most trouble and traffic stay. The rest become one nameless box of each kind.
Graph bounded(const Graph& graph) {
  std::vector<std::size_t> order(graph.boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    const Box& box = graph.boxes[i];
    return std::tuple(box.dead_letters, box.left, box.traffic);
  });
  std::vector<LikeNames> groups;
  std::map<Kind, std::vector<std::size_t>> others;
  for (const std::size_t i : order) {
    if (groups.size() < most_boxes - count_of<Kind>) {
      groups.push_back({graph.boxes[i].name, {i}});
    } else {
      others[graph.boxes[i].kind].push_back(i);
    }
  }
  for (const auto& [kind, members] : others)
    groups.push_back({members.size() == 1 ? graph.boxes[members.front()].name : "", members});
  return graph.merged(groups);
}

/// Returns how many go.
std::size_t drop_lightest_arrows(Graph& graph) {
  if (graph.arrows.size() <= most_arrows) return 0;
  std::vector<std::pair<std::pair<std::size_t, std::size_t>, std::int64_t>> arrows(graph.arrows.begin(),
                                                                                   graph.arrows.end());
  std::ranges::stable_sort(arrows, std::greater(), [](const auto& arrow) { return arrow.second; });
  graph.arrows = {arrows.begin(), arrows.begin() + most_arrows};
  return arrows.size() - most_arrows;
}

std::string shortened(const std::string& name) {
  if (name.size() <= most_name_bytes) return name;
  const auto boundary = [&](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(name[at]) & 0xC0U) == 0x80U) --at;
    return at;
  };
  return name.substr(0, boundary(most_name_bytes / 2)) + "…" +
         name.substr(boundary(name.size() - most_name_bytes / 2 + 1));
}

/// Graphviz reads entities and backslashes in a label.
std::string dot_text(const std::string& text) {
  return absl::StrReplaceAll(escape_markup(text), {{"\\", "\\\\"}, {"\n", " "}});
}

std::string label_of(const Box& box) {
  std::string label = box.name.empty() ? counted(box.members, fmt::format("other {}", name_of(box.kind)))
                                       : dot_text(shortened(box.name));
  if (!box.name.empty() && box.members > 1) label += " x" + with_commas(box.members);
  if (box.kind == Kind::script) return label;
  label += fmt::format("\\n{}{}", box.has_sessions ? "session " : "", name_of(box.kind));
  if (box.instances > 1) label += "\\n" + counted(box.instances, "instance");
  if (box.peak > 0) label += fmt::format("\\npeak depth {}", with_commas(box.peak));
  if (box.left > 0) label += fmt::format("\\n{} left at the end", with_commas(box.left));
  if (box.dead_letters > 0) label += "\\n" + counted(box.dead_letters, "dead letter");
  return label;
}

/// The classes get their colours from assets/page.css.
std::string dot_of(const Graph& graph, std::string_view direction) {
  std::string dot = fmt::format(
      "digraph topology {{ id={0} rankdir={0} bgcolor=transparent nodesep=0.25 ranksep=0.2 pad=0.05\n"
      "node [shape=box style=rounded fontname=\"Helvetica-Bold\" fontsize=11 margin=\"0.14,0.1\"]\n"
      "edge [fontname=Helvetica fontsize=10 arrowsize=0.7]\n",
      direction);
  for (std::size_t i = 0; i < graph.boxes.size(); ++i) {
    const Box& box = graph.boxes[i];
    dot += fmt::format("{} [label=\"{}\" class=\"{} {}\"]\n", i, label_of(box),
                       box.kind >= Kind::producer ? "client" : name_of(box.kind),
                       box.dead_letters > 0 ? "dead"
                       : box.left > 0       ? "backlog"
                                            : "");
  }
  std::int64_t heaviest = 1;
  for (const auto& [ends, messages] : graph.arrows) heaviest = std::max(heaviest, messages);
  for (const auto& [ends, messages] : graph.arrows) {
    dot += fmt::format("{} -> {} [label=\"  {}  \" penwidth={:.1f} style={}]\n", ends.first, ends.second,
                       with_commas(messages),
                       1 + 2 * static_cast<double>(messages) / static_cast<double>(heaviest),
                       messages > 0 ? "solid" : "dashed");
  }
  return dot + "}\n";
}

/// Takes the next drawing off the front of Graphviz's output, without its prologue.
std::string next_svg(std::string_view& output) {
  constexpr std::string_view closing = "</svg>";
  const std::size_t start = output.find("<svg");
  const std::size_t end = output.find(closing, start);
  if (end == std::string_view::npos) throw CannotFinish("Graphviz's dot drew no picture");
  std::string svg(output.substr(start, end + closing.size() - start));
  output.remove_prefix(end + closing.size());
  return svg;
}

}  // namespace

Section topology_section(const Results& results, const Recorder& recorder, const LayOut& lay_out) {
  Section section{"Topology",
                  "Arrows count the messages of the whole run. A red box has dead letters, and an amber one "
                  "still held messages at the end."};
  Graph graph = graph_of(results, recorder);
  if (const std::size_t count = graph.boxes.size(); count > most_unfolded) {
    graph = folded_by_digits(graph);
    if (graph.boxes.size() < count)
      section.remarks.emplace_back(
          "Names that differ only in digits share a box. Its counts are sums, and its "
          "peak depth is that of its fullest member.");
  }
  if (graph.boxes.size() > most_boxes) {
    section.remarks.push_back(fmt::format(
        "There would be {} boxes. Those with the most dead letters, backlog and traffic are named, and the "
        "others are summed by kind. --json lists every entity.",
        with_commas(std::ssize(graph.boxes))));
    graph = bounded(graph);
  }
  if (const std::size_t dropped = drop_lightest_arrows(graph); dropped > 0) {
    section.remarks.push_back(fmt::format("Left out: {} with the least traffic.",
                                          counted(static_cast<std::int64_t>(dropped), "arrow")));
  }
  const std::string drawings = lay_out(dot_of(graph, "LR") + dot_of(graph, "TB"));
  std::string_view rest = drawings;
  section.pictures.push_back({next_svg(rest), next_svg(rest)});
  return section;
}

}  // namespace brokersim::html
