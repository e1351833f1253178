#include "analysis/metrics/selector.hpp"

#include "models/base/text.hpp"

namespace brokersim {
namespace {

bool remove_ending(std::string& text, std::string_view ending) {
  if (!folded(text).ends_with(ending)) return false;
  text.resize(text.size() - ending.size());
  return true;
}

}  // namespace

Selector::Selector(std::string_view text) : owners_(text) {
  dead_letter_ = remove_ending(owners_, "/$deadletterqueue");
  transfer_ = remove_ending(owners_, "/$transfer");
  constexpr std::string_view infix = "/subscriptions/";
  if (const std::size_t at = folded(owners_).rfind(infix); at != std::string::npos) {
    short_form_ = std::string(owners_).replace(at, infix.size(), "/");
  }
}

bool Selector::names(std::string_view path) const {
  return matches_pattern(owners_, path) || (!short_form_.empty() && matches_pattern(short_form_, path));
}

std::vector<EntityId> Selector::select(const Results& results) const {
  const auto selects = [&](const EntityFacts* entity) {
    for (const auto& [wanted, role] :
         {std::pair{dead_letter_, Role::dead_letter_queue}, std::pair{transfer_, Role::transfer_queue}}) {
      if (wanted != (entity->role == role)) return false;
      if (wanted) entity = &results[entity->parent].facts;
    }
    return names(entity->path) ||
           (entity->role == Role::subscription && names(results[entity->parent].facts.path));
  };
  std::vector<EntityId> selected;
  for (std::uint32_t id = 0; id < results.entities.size(); ++id) {
    if (selects(&results.entities[id].facts)) selected.push_back(EntityId{id});
  }
  return selected;
}

}  // namespace brokersim
