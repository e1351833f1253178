// How the processes of a capacity search answer their parents.
#pragma once

#include <nlohmann/json.hpp>

#include "sim/studies/capacity_probe.hpp"

template <>
struct nlohmann::adl_serializer<std::optional<double>> {
  static void to_json(json& out, std::optional<double> value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<double>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<double>());
  }
};

namespace brokersim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bottleneck, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SustainableLoad, rate, bottleneck, utilisation, monthly_cost,
                                   completes_nothing, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, overload, refusal, load, arrivals, utilisation, rotation_seconds,
                                   unread, filled, seconds_to_fill, completed, dead_lettered, unrouted,
                                   events, stored_bytes, billed_operations, drain_seconds)

inline std::string packed(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace brokersim
