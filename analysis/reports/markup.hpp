#pragma once

#include <string>
#include <string_view>

namespace brokersim {

/// Text that stays text in XML or HTML, inside an element or a quoted attribute.
std::string escape_markup(std::string_view text);

/// A word that a POSIX shell reads as it stands.
std::string shell_word(std::string_view text);

}  // namespace brokersim
