#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/files/output_file.hpp"
#include "sim/scenario/load.hpp"

namespace brokersim {

enum class Exit : int {
  done = 0,
  expectation_failed = 1,
  bad_input = 2,
  cannot_finish = 3,
  interrupted = 130
};

struct Flag {
  std::string name;
  std::string value;  ///< `FILE`; empty for a switch
  std::string help;
  bool repeats = false;
};

/// What the user gave a command. Each accessor throws BadInput for a value that it cannot use.
class Arguments {
 public:
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> flags;

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  [[nodiscard]] std::vector<std::string> all(const std::string& flag) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& flag, std::uint64_t least,
                                                    std::uint64_t most) const;

  /// `--variant`, `--set` and `--seed`
  [[nodiscard]] LoadOptions load_options() const;
  /// The one that `--variant` names, or else all of the file's, or else "" for the file as it stands.
  [[nodiscard]] std::vector<std::string> variants_of(const ScenarioFile& file) const;
  /// `--jobs`, or the number of cores.
  [[nodiscard]] std::size_t jobs() const;
};

/// The result files that a command was asked for. They are opened before its work and appear after it.
class Outputs {
 public:
  /// None may be an operand, or among `other_inputs`.
  Outputs(const Arguments& arguments, const std::vector<std::string>& flags,
          const std::vector<std::string>& other_inputs = {});

  /// One more, which no flag names.
  std::ostream& add(const std::filesystem::path& path);
  /// Null if the flag was not given.
  std::ostream* find(const std::string& flag);
  /// Standard output, unless a result file has it; then standard error.
  [[nodiscard]] std::ostream& terminal() const;
  /// Whether `terminal` wants colour.
  [[nodiscard]] bool has_colour() const;
  /// Throws CannotFinish if a write has failed, so that the work need not go on.
  void check() const;
  void commit();

 private:
  std::map<std::string, OutputFile> files_;
  bool takes_stdout_ = false;
};

struct Command {
  std::string name;
  std::string operands;  ///< `SCENARIO`; `PATH...` for one or more; empty for none
  std::string summary;
  std::string example;
  std::vector<Flag> flags;
  Exit (*run)(const Arguments&) = nullptr;
};

Flag variant_flag();
Flag set_flag();
Flag seed_flag();
Flag jobs_flag();
Flag json_flag();

/// A file's path, in a form that cannot be taken for a flag.
std::string as_operand(const std::string& file);

/// `brokersim COMMAND FILE` with these options, ready for a shell.
std::string command_line(const std::string& command, const std::string& file, const LoadOptions& options);

Command run_command();
Command explain_command();
Command validate_command();
Command test_command();
Command compare_command();
Command capacity_command();
Command schema_command();
Command sweep_command();
Command calibrate_command();
Command import_command();

/// The whole program. Returns its exit code.
int run_cli(int argc, const char* const* argv);

}  // namespace brokersim
