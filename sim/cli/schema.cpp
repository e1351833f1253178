#include "sim/scenario/schema.hpp"

#include <iostream>

#include "sim/cli/command.hpp"

namespace brokersim {

Command schema_command() {
  return {.name = "schema",
          .summary = "Print a JSON Schema, with which editors complete and check scenarios",
          .example = "> brokersim.schema.json",
          .run = [](const Arguments& /*arguments*/) {
            std::cout << scenario_schema() << '\n';
            return Exit::done;
          }};
}

}  // namespace brokersim
