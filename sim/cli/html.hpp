#pragma once

#include "analysis/html/page.hpp"
#include "sim/cli/command.hpp"

namespace brokersim {

Flag html_flag();

/// The command as the user gave it, without the flags that cannot change a result.
html::Source source_of(const std::string& command, const Arguments& arguments);

}  // namespace brokersim
