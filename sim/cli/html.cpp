#include "sim/cli/html.hpp"

#include <set>

#include <absl/strings/str_join.h>

#include "analysis/reports/markup.hpp"

namespace brokersim {

Flag html_flag() { return {"html", "FILE", "write a report that opens offline in a browser"}; }

html::Source source_of(const std::string& command, const Arguments& arguments) {
  const std::set<std::string> incidental{"html", "json",  "history", "series",
                                         "jobs", "slurm", "sbatch",  "tasks"};
  std::string line = "brokersim " + command;
  for (const std::string& file : arguments.operands) line += " " + shell_word(as_operand(file));
  for (const auto& [flag, values] : arguments.flags) {
    if (incidental.contains(flag)) continue;
    for (const std::string& value : values) {
      if (!value.empty()) {
        line += " --" + flag + (value.starts_with('-') ? "=" : " ") + shell_word(value);
      } else if (flag != "variant") {
        line += " --" + flag;
      }
    }
  }
  return {"brokersim " BROKERSIM_VERSION, command, absl::StrJoin(arguments.operands, ", "),
          line + " --html report.html"};
}

}  // namespace brokersim
