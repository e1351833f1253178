#include "analysis/reports/folding.hpp"

#include <algorithm>
#include <map>

#include "analysis/wording.hpp"

namespace brokersim {
namespace {

constexpr std::string_view digits = "0123456789";

/// Text and numbers in turn, beginning with text, which may be empty.
using Pieces = std::vector<std::string_view>;

Pieces split_at_numbers(std::string_view path) {
  Pieces pieces;
  while (!path.empty()) {
    const bool text = pieces.size() % 2 == 0;
    pieces.push_back(path.substr(0, text ? path.find_first_of(digits) : path.find_first_not_of(digits)));
    path.remove_prefix(pieces.back().size());
  }
  return pieces;
}

}  // namespace

std::string LikeEntities::label() const {
  if (members.size() == 1) return pattern;
  return pattern + " x" + with_commas(members.size());
}

std::vector<LikeNames> fold_names(std::span<const KindAndName> names) {
  std::vector<LikeNames> groups;
  std::vector<Pieces> common;  // of each group
  std::map<std::pair<std::size_t, Pieces>, std::size_t> by_shape;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const Pieces pieces = split_at_numbers(names[place].second);
    Pieces shape = pieces;
    for (std::size_t i = 1; i < shape.size(); i += 2) shape[i] = {};
    const auto [entry, is_new] = by_shape.try_emplace({names[place].first, std::move(shape)}, groups.size());
    if (is_new) {
      groups.emplace_back();
      common.push_back(pieces);
    }
    groups[entry->second].members.push_back(place);
    Pieces& shared = common[entry->second];
    for (std::size_t i = 1; i < pieces.size(); i += 2) {
      if (shared[i] != pieces[i]) shared[i] = "*";
    }
  }
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::string_view piece : common[group]) groups[group].pattern += piece;
  }
  return groups;
}

std::vector<LikeEntities> fold_alike(const Results& results, std::span<const EntityId> entities) {
  std::vector<KindAndName> paths;
  for (const EntityId id : entities)
    paths.emplace_back(index_of(results[id].facts.role), results[id].facts.path);
  std::vector<LikeEntities> groups;
  for (const auto& [pattern, places] : fold_names(paths)) {
    LikeEntities& group = groups.emplace_back(pattern);
    for (const std::size_t place : places) group.members.push_back(entities[place]);
  }
  return groups;
}

}  // namespace brokersim
