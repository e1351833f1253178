#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/sql/datum.hpp"

namespace brokersim::sql {

/// The right side of LIKE (SQL-10).
class Pattern {
 public:
  /// Null where the pattern or its escape is UNKNOWN. `escape` may be absent.
  static std::variant<Pattern, Null, Fault> compile(const Datum& pattern, const Datum* escape);

  [[nodiscard]] bool matches(std::string_view text) const;

 private:
  /// Wildcards and the plain text after them. Only the last piece can lack that text.
  struct Piece {
    std::size_t skipped = 0;  ///< the number of `_`
    bool floats = false;      ///< whether there is a `%`
    std::string plain;
  };

  std::vector<Piece> pieces_;
};

}  // namespace brokersim::sql
