#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/import/json.hpp"

namespace brokersim::importing {

/// An expression of an ARM template.
struct Expression {
  enum class Form : std::uint8_t {
    number,
    text,
    call,
    access,  ///< `a.b[0]`: a value, then each key or index
  };

  Form form = Form::call;
  std::string text;  ///< of a call, the function's name, folded
  std::vector<Expression> operands;
};

/// Parses what stands between the outer brackets. Whatever the bytes, it returns or throws BadInput at
/// `where`.
Expression parse_expression(std::string_view text, const Location& where);

}  // namespace brokersim::importing
