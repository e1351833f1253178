#include "sim/scenario/routes.hpp"

#include <algorithm>
#include <unordered_map>

namespace brokersim {
namespace {

void mark_from(std::size_t start, const std::vector<std::vector<std::size_t>>& links,
               std::vector<bool>& marks) {
  for (std::vector<std::size_t> waiting{start}; !waiting.empty();) {
    const std::size_t entity = waiting.back();
    waiting.pop_back();
    if (marks[entity]) continue;
    marks[entity] = true;
    waiting.insert(waiting.end(), links[entity].begin(), links[entity].end());
  }
}

}  // namespace

Routes::Routes(std::span<const EntityDescription> entities)
    : entities_(entities), next_(entities.size()), targets_(entities.size()), sources_(entities.size()) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (entities[i].role != Role::subscription) places.emplace(entities[i].name, i);
  }
  const auto link = [&](std::size_t from, std::size_t to, bool is_for_dead_letters) {
    if (!is_for_dead_letters) next_[from].push_back(to);
    targets_[from].push_back(to);
    sources_[to].push_back(from);
  };
  for (std::size_t i = 0; i < entities.size(); ++i) {
    const EntityOptions& options = entities[i].options;
    if (const auto topic = places.find(entities[i].topic); topic != places.end())
      link(topic->second, i, false);
    if (const auto to = places.find(options.forward_to); to != places.end()) link(i, to->second, false);
    if (const auto to = places.find(options.forward_dead_lettered_messages_to); to != places.end())
      link(i, to->second, true);
  }
}

void Routes::mark_after(std::size_t entity, std::vector<bool>& marks) const {
  mark_from(entity, next_, marks);
}

std::vector<std::size_t> Routes::entry_points() const {
  // Of the entities that start a search, each that a later search does not reach is needed.
  std::vector<std::size_t> starts;
  std::vector<bool> reached(entities_.size());
  for (std::size_t i = 0; i < entities_.size(); ++i) {
    if (reached[i] || entities_[i].role == Role::subscription) continue;
    starts.push_back(i);
    mark_from(i, targets_, reached);
  }
  std::vector<std::size_t> needed;
  reached.assign(entities_.size(), false);
  for (auto start = starts.rbegin(); start != starts.rend(); ++start) {
    if (!reached[*start]) needed.push_back(*start);
    mark_from(*start, targets_, reached);
  }
  std::ranges::reverse(needed);
  return needed;
}

std::vector<bool> Routes::leading_to(const std::function<bool(const EntityDescription&)>& is_wanted) const {
  std::vector<bool> leads(entities_.size());
  for (std::size_t i = 0; i < entities_.size(); ++i) {
    if (is_wanted(entities_[i])) mark_from(i, sources_, leads);
  }
  return leads;
}

}  // namespace brokersim
