#pragma once

#include <string>

#include "analysis/reports/terminal.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/html.hpp"

namespace brokersim {

/// Writes the result files that `command` was asked for, then the study's summary.
template <class Study>
void report_study(const Study& study, const std::string& command, const Arguments& arguments,
                  Outputs& outputs) {
  if (std::ostream* out = outputs.find("json")) write_json(*out, study);
  if (std::ostream* out = outputs.find("html"))
    html::write_page(*out, page_of(study), source_of(command, arguments));
  outputs.commit();
  Terminal terminal(outputs.terminal(), outputs.has_colour());
  write_summary(terminal, study);
}

}  // namespace brokersim
