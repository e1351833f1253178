#pragma once

#include <span>
#include <string_view>

#include "models/sql/datum.hpp"
#include "models/sql/sql.hpp"

namespace brokersim::sql {

/// A `sys.` or `sim.` name (SQL-5).
struct SystemProperty {
  std::string_view name;
  /// Null where the message has none.
  Datum (*read)(const Scope& scope, Texts& texts);
  /// Null clears it. False if the value does not suit. A read-only property has none (SQL-16).
  bool (*write)(Message& message, const Value& value) = nullptr;
  Dialect dialect = Dialect::rule;
};

std::span<const SystemProperty> system_properties();

}  // namespace brokersim::sql
