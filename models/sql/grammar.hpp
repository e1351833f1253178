#pragma once

#include "models/sql/builder.hpp"

namespace brokersim::sql {

/// Reads `text` as SQL-1 defines it, and tells `builder` of each part. Throws `SyntaxError`.
void parse(std::string_view text, Form form, Builder& builder);

}  // namespace brokersim::sql
