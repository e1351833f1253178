#include "sim/files/table.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "models/base/text.hpp"

namespace brokersim {

std::string Table::key_of(std::string_view name) {
  std::string key = folded(name);
  std::erase_if(key, [](char letter) { return std::string_view(" _-.").find(letter) != std::string::npos; });
  return key;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  for (const auto form : {folded, key_of}) {
    const auto found =
        std::ranges::find(columns_, form(name), [&](const Column& it) { return form(it.name); });
    if (found != columns_.end()) return found - columns_.begin();
  }
  return std::nullopt;
}

Problem Table::no_column(std::string_view name, const Location& named_at) const {
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(column.name);
  const std::string guess = suggestion(name, std::vector<std::string_view>(names.begin(), names.end()));
  return {named_at,
          fmt::format("{} has no column '{}': its columns are {}", *where_.file, name,
                      absl::StrJoin(names, ", ")),
          guess.empty() ? "name one of them" : guess};
}

void Table::add_column(std::string_view name, std::size_t cell) {
  if (columns_.size() == most_columns) {
    throw BadInput(where_, fmt::format("there are more columns than the limit of {}", most_columns),
                   "remove those you do not need");
  }
  columns_.push_back({std::string(name), cell});
}

}  // namespace brokersim
