#include "sim/import/import.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/files.hpp"

namespace brokersim::fuzzing {

/// The input is a whole file: a template, an emulator's config or a host.json.
void try_input(std::string_view input) {
  static const test::TemporaryFolder folder;
  importing::Notes notes;
  const importing::Request request{.files = {folder.write("fuzz.json", input)},
                                   .starter = input.ends_with('\n')};
  accepts([&] { importing::import_files(request, notes); });
  for (const std::string& line : notes.lines()) require(!line.empty(), "a note says something");
}

}  // namespace brokersim::fuzzing
