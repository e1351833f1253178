#pragma once

#include "models/sql/datum.hpp"
#include "models/sql/sql.hpp"

namespace brokersim::sql {

enum class Relation : std::uint8_t { equal, unequal, less, at_most, greater, at_least };

constexpr Truth truth_of(bool holds) { return holds ? Truth::yes : Truth::no; }

/// SQL-6, SQL-12
Truth compare(const Datum& left, Relation relation, const Datum& right);

/// SQL-6, SQL-11. `symbol` is one of `+ - * / %`.
Datum calculate(const Datum& left, char symbol, const Datum& right, Texts& texts);

/// `symbol` is `+` or `-`.
Datum apply_sign(char symbol, const Datum& operand);

}  // namespace brokersim::sql
