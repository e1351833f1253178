#pragma once

#include <algorithm>
#include <forward_list>
#include <string>
#include <variant>
#include <vector>

#include "models/sql/datum.hpp"
#include "models/sql/like.hpp"
#include "models/sql/operators.hpp"
#include "models/sql/system_properties.hpp"

namespace brokersim::sql {

enum class Op : std::uint8_t {
  // Values
  constant,
  user_property,
  system_property,
  computed_property,
  new_id,
  plus,
  minus,
  arithmetic,
  // Conditions
  comparison,
  in,
  like,
  exists,
  is_null,
  negation,
  all,
  any,
  // Steps
  set,
  remove,
};

/// A chain such as `a OR b OR c` or `a + b - c` is one node, so only nesting makes a tree deep.
struct Node {
  Op op = Op::constant;
  char symbol = 0;       ///< in an `arithmetic` node, the operator before this operand
  bool is_name = false;  ///< written as a bare `prop` of SQL-1
  std::variant<Datum, PropertyName, const SystemProperty*, Relation, const Pattern*> detail;
  std::vector<Node> operands;
  std::string_view source;

  [[nodiscard]] bool is_condition() const { return op >= Op::comparison; }
};

/// It stays where it was made, because its nodes point into it.
struct Program {
  Node root;  ///< of an action, the parent of its steps
  std::string text;
  Texts strings;
  std::forward_list<Pattern> patterns;
};

/// The start of `text`, short enough for a message.
inline std::string excerpt(std::string_view text) {
  std::size_t length = std::min({text.size(), text.find_first_of("\r\n"), std::size_t{40}});
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  return std::string(text.substr(0, length)) + (length < text.size() ? "..." : "");
}

}  // namespace brokersim::sql
