#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace brokersim {

/// An enumeration that users see. `names(E{})` lists its spellings in the order of its values.
template <class E>
concept NamedEnum = requires(E value) { names(value); };

template <class... Text>
constexpr auto spelled(const Text&... text) {
  return std::array<std::string_view, sizeof...(Text)>{text...};
}

template <NamedEnum E>
inline constexpr auto names_of = names(E{});

template <NamedEnum E>
inline constexpr std::size_t count_of = names_of<E>.size();

template <NamedEnum E>
constexpr std::size_t index_of(E value) {
  return static_cast<std::size_t>(value);
}

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return names_of<E>[index_of(value)];
}

template <NamedEnum E>
constexpr std::optional<E> named(std::string_view name) {
  for (std::size_t i = 0; i < count_of<E>; ++i) {
    if (names_of<E>[i] == name) return static_cast<E>(i);
  }
  return std::nullopt;
}

}  // namespace brokersim
