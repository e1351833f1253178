#include "sim/cli/command.hpp"

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <limits>

#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <unistd.h>

#include "analysis/reports/markup.hpp"
#include "models/base/text.hpp"
#include "sim/processes/children.hpp"

namespace brokersim {

std::vector<std::string> Arguments::all(const std::string& flag) const {
  return has(flag) ? flags.at(flag) : std::vector<std::string>();
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return has(flag) ? std::optional(flags.at(flag).front()) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::number(const std::string& flag, std::uint64_t least,
                                               std::uint64_t most) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  std::uint64_t value = 0;
  if (absl::SimpleAtoi(*given, &value) && value >= least && value <= most) return value;
  throw BadInput({"--" + flag, 0}, fmt::format("'{}' will not do", *given),
                 fmt::format("give a whole number from {} to {}", least, most));
}

LoadOptions Arguments::load_options() const {
  LoadOptions options{.variant = text("variant").value_or(""), .settings = all("set")};
  if (const auto seed = number("seed", 0, std::numeric_limits<std::int64_t>::max()))
    options.seed = Seed{*seed};
  return options;
}

std::vector<std::string> Arguments::variants_of(const ScenarioFile& file) const {
  if (has("variant") || file.variants().empty()) return {text("variant").value_or("")};
  return file.variants();
}

std::size_t Arguments::jobs() const {
  return number("jobs", 1, 512).value_or(std::min<std::size_t>(available_cores(), 512));
}

std::string as_operand(const std::string& file) { return file.starts_with('-') ? "./" + file : file; }

std::string command_line(const std::string& command, const std::string& file, const LoadOptions& options) {
  std::string line = "brokersim " + command + " " + shell_word(as_operand(file));
  if (!options.variant.empty()) line += " --variant " + shell_word(options.variant);
  for (const std::string& setting : options.settings) line += " --set " + shell_word(setting);
  if (options.seed) line += fmt::format(" --seed {}", static_cast<std::uint64_t>(*options.seed));
  return line;
}

Outputs::Outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                 const std::vector<std::string>& other_inputs) {
  const auto identity = [](const std::string& path) {
    std::error_code unused;
    return path == "-"
               ? path
               : std::filesystem::weakly_canonical(std::filesystem::absolute(path, unused), unused).string();
  };
  std::map<std::string, std::string> users;
  for (const std::string& operand : arguments.operands) users.emplace(identity(operand), "the input");
  for (const std::string& input : other_inputs) users.emplace(identity(input), "read by the scenario");
  for (const std::string& flag : flags) {
    const std::optional<std::string> path = arguments.text(flag);
    if (!path) continue;
    if (const auto [user, is_new] = users.emplace(identity(*path), "--" + flag);
        !is_new && *path != "/dev/null") {
      throw BadInput({"--" + flag, 0}, fmt::format("{} is also {}", *path, user->second),
                     "name another file");
    }
    // As in `test --junit *.yaml`, where the flag takes the first scenario for its file.
    if (const std::string name = folded(*path); name.ends_with(".yaml") || name.ends_with(".yml")) {
      throw BadInput({"--" + flag, 0}, *path + " is named like a scenario",
                     fmt::format("give --{} a file of its own, which does not end in .yaml or .yml", flag));
    }
    takes_stdout_ |= *path == "-" || *path == "/dev/stdout";
    files_.try_emplace(flag, *path);
  }
}

std::ostream& Outputs::add(const std::filesystem::path& path) {
  return files_.try_emplace(path.string(), path).first->second.stream();
}

std::ostream* Outputs::find(const std::string& flag) {
  const auto file = files_.find(flag);
  return file != files_.end() ? &file->second.stream() : nullptr;
}

std::ostream& Outputs::terminal() const { return takes_stdout_ ? std::cerr : std::cout; }

bool Outputs::has_colour() const {
  const char* no_colour = std::getenv("NO_COLOR");
  return (no_colour == nullptr || *no_colour == '\0') &&
         isatty(takes_stdout_ ? STDERR_FILENO : STDOUT_FILENO) != 0;
}

void Outputs::check() const {
  for (const auto& [flag, file] : files_) file.check();
}

void Outputs::commit() {
  std::vector<OutputFile*> files;
  for (auto& [flag, file] : files_) files.push_back(&file);
  OutputFile::commit(files);
}

Flag variant_flag() { return {"variant", "NAME", "apply one of the scenario's variants"}; }
Flag set_flag() { return {"set", "KEY=VALUE", "override a param or a dotted path; may be repeated", true}; }
Flag jobs_flag() { return {"jobs", "N", "run N processes at once; one a core by default"}; }
Flag json_flag() { return {"json", "FILE", "write the results as JSON; - is standard output"}; }
Flag seed_flag() { return {"seed", "N", "override the scenario's seed"}; }

}  // namespace brokersim
