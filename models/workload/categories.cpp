#include "models/workload/categories.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>

namespace brokersim {
namespace {

void append(Message& message, const std::shared_ptr<Category>& category) {
  message.origin.category = category;
  message.origin.index = ++category->length;
}

}  // namespace

Family::Family(const FamilySpec& spec, Seed seed, Categories& categories)
    : spec_(spec),
      categories_(categories),
      lengths_(seed, "category " + spec.name, "length"),
      places_(static_cast<std::size_t>(spec.length ? spec.active : spec.count)) {
  double sum = 0;
  for (std::size_t rank = 1; spec.pick == Pick::zipf && rank <= places_.size(); ++rank) {
    zipf_sums_.push_back(sum += std::pow(static_cast<double>(rank), -spec.skew));
  }
}

std::size_t Family::pick(Random& random, std::size_t& turn) const {
  if (spec_.pick == Pick::uniform) return random.below(places_.size());
  if (spec_.pick == Pick::round_robin) return turn++ % places_.size();
  const auto above = std::ranges::lower_bound(zipf_sums_, random.fraction() * zipf_sums_.back());
  return static_cast<std::size_t>(above - zipf_sums_.begin());
}

void Family::assign(Message& message, Random& random, std::size_t& turn) {
  const std::size_t chosen = pick(random, turn);
  Place& place = places_[chosen];
  if (!place.category) {
    place.category = categories_.open(absl::StrCat(spec_.name, "-", spec_.length ? ++opened_ : chosen + 1));
    if (spec_.length) {
      place.final_length =
          static_cast<std::uint64_t>(std::round(std::clamp(spec_.length->draw(lengths_), 1.0, 1e18)));
    }
  }
  append(message, place.category);
  if (message.origin.index == place.final_length) {
    static const PropertyName end_of_sequence("end_of_sequence");
    message.properties.set(end_of_sequence, true);
    place.category.reset();
  }
}

Categories::Categories(std::span<const FamilySpec> families, Seed seed, History& history)
    : history_(history) {
  for (const FamilySpec& spec : families) families_.emplace_back(spec, seed, *this);
}

Family* Categories::family(std::string_view name) {
  const auto found = std::ranges::find(families_, name, &Family::name);
  return found != families_.end() ? &*found : nullptr;
}

void Categories::assign(Message& message, const std::string& name) {
  std::shared_ptr<Category>& category = named_[name];
  if (!category) category = open(name);
  append(message, category);
}

std::shared_ptr<Category> Categories::open(std::string name) {
  if (free_slots_.empty()) free_slots_.push_back(slots_++);
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  return {new Category{std::move(name), slot, ++opened_}, [this](const Category* category) {
            history_.record({.kind = EventKind::category_closed, .amount = category->slot});
            free_slots_.push_back(category->slot);
            delete category;
          }};
}

}  // namespace brokersim
