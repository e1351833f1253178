#include "sim/import/import.hpp"

#include <iostream>

#include <absl/cleanup/cleanup.h>

#include "sim/cli/command.hpp"

namespace brokersim {
namespace {

Exit import_files(const Arguments& arguments) {
  const importing::Request request{.files = arguments.operands,
                                   .parameters = arguments.all("parameters"),
                                   .service_bus = arguments.text("namespace"),
                                   .cores = arguments.number("cores", 1, 1024),
                                   .starter = arguments.has("starter")};
  importing::Notes notes;
  // They are printed on failure too, as what was skipped often explains it.
  const absl::Cleanup print_notes = [&] {
    std::string text;
    for (const std::string& line : notes.lines()) text += line + "\n";
    std::cerr << text;
  };
  std::cout << importing::import_files(request, notes);
  return Exit::done;
}

}  // namespace

Command import_command() {
  return {"import",
          "FILE...",
          "Print a scenario from ARM templates, the emulator's Config.json or a Functions host.json",
          "scenarios/imports/shop.template.json scenarios/imports/host.json --starter",
          {{"parameters", "FILE", "take the templates' parameters from FILE; may be repeated", true},
           {"namespace", "NAME", "import this one of several namespaces"},
           {"starter", "", "add a producer for each entry point and a consumer for each end"},
           {"cores", "N", "the cores of a Functions instance, for a host.json; 1 by default"}},
          import_files};
}

}  // namespace brokersim
