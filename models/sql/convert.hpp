#pragma once

#include <optional>

#include "models/message/value.hpp"

namespace brokersim::sql {

/// `value` in the type of `existing` where it has an equal there, and otherwise unchanged (SQL-15).
Value convert_like(const Value& existing, const Value& value);

template <class T>
std::optional<T> convert(const Value& value) {
  const Value converted = convert_like(T{}, value);
  const T* typed = std::get_if<T>(&converted);
  return typed != nullptr ? std::optional(*typed) : std::nullopt;
}

}  // namespace brokersim::sql
