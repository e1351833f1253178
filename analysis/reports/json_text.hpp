#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

// What every writer of JSON shares.

/// A number that is missing is null.
template <>
struct nlohmann::adl_serializer<std::optional<double>> {
  template <class Json>
  static void to_json(Json& out, std::optional<double> value) {
    out = value ? Json(*value) : Json();
  }
  static void from_json(const json& in, std::optional<double>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<double>());
  }
};

namespace brokersim {

/// One line, unless it has an `indent`. Bytes of a user's text that are not UTF-8 become U+FFFD.
template <class Json>
std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace brokersim
