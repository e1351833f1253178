#include "models/message/properties.hpp"

#include <mutex>
#include <unordered_map>

#include "models/base/text.hpp"

namespace brokersim {
namespace {

struct NameTable {
  std::mutex mutex;
  std::unordered_map<std::string, std::uint32_t> by_spelling;
  std::unordered_map<std::string, std::uint32_t> by_folded;
};

NameTable& name_table() {
  static NameTable table;
  return table;
}

}  // namespace

PropertyName::PropertyName(std::string_view name) {
  NameTable& table = name_table();
  const std::scoped_lock lock(table.mutex);
  const auto [entry, is_new] = table.by_spelling.try_emplace(std::string(name));
  if (is_new) {
    const auto unused_key = static_cast<std::uint32_t>(count_of<Header> + table.by_folded.size());
    entry->second = table.by_folded.try_emplace(folded(name), unused_key).first->second;
  }
  key_ = entry->second;
  spelling_ = &entry->first;
}

std::optional<PropertyName> PropertyName::existing(std::string_view name) {
  NameTable& table = name_table();
  if (const std::scoped_lock lock(table.mutex); !table.by_folded.contains(folded(name))) return std::nullopt;
  return PropertyName(name);
}

std::string_view PropertyName::spelling() const {
  return is_header() ? name_of(static_cast<Header>(key_)) : std::string_view(*spelling_);
}

void Properties::set(PropertyName name, Value value) {
  for (Property& property : items_) {
    if (property.name == name) {
      property.value = std::move(value);
      return;
    }
  }
  items_.push_back({name, std::move(value)});
}

void Properties::remove(PropertyName name) {
  std::erase_if(items_, [&](const Property& property) { return property.name == name; });
}

}  // namespace brokersim
