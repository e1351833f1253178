#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/import/json.hpp"

namespace brokersim::importing {

/// Counts the work of an import's templates, and throws OverLimit at the end of it.
class Budget {
 public:
  void spend(std::size_t steps, const Location& where);

 private:
  std::size_t spent_ = 0;
};

/// A call of a template function, with its arguments worked out.
struct Call {
  std::string_view name;  ///< folded
  std::span<const Json> arguments;
  const Location& where;
  Budget& budget;

  /// Throws if the argument is missing.
  const Json& operator[](std::size_t place) const;
  [[nodiscard]] std::size_t size() const { return arguments.size(); }
  [[noreturn]] void refuse(const std::string& cause,
                           const std::string& remedy = "correct its arguments") const;
};

/// The result of any function that needs nothing but its arguments.
Json apply(const Call& call);

/// `whole[key]`, or null if there is no such item or member.
const Json* part_of(const Json& whole, const Json& key);

/// The count of a `copy` or a `range`.
std::size_t repetitions(const Json& count, const Location& where);

}  // namespace brokersim::importing
