// Finds the command, reads its flags, and turns failures into exit codes.
#include <algorithm>
#include <csignal>
#include <iostream>

#include <absl/cleanup/cleanup.h>
#include <boost/program_options.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "models/base/text.hpp"
#include "sim/cli/command.hpp"

namespace brokersim {
namespace {

namespace po = boost::program_options;

std::vector<Command> commands() {
  return {run_command(),      explain_command(), validate_command(),  test_command(),   compare_command(),
          capacity_command(), sweep_command(),   calibrate_command(), schema_command(), import_command()};
}

po::options_description describe(const Command& command) {
  po::options_description description("Flags", 100);
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) {
      description.add_options()(flag.name.c_str(), flag.help.c_str());
    } else {
      description.add_options()(flag.name.c_str(), po::value<std::string>()->value_name(flag.value),
                                flag.help.c_str());
    }
  }
  description.add_options()("help,h", "show this");
  return description;
}

void print_overview(std::ostream& out) {
  out << "brokersim simulates Azure Service Bus.\n\nUsage: brokersim COMMAND [FLAGS]\n\n";
  for (const Command& command : commands())
    out << fmt::format("  {:<10} {}\n", command.name, command.summary);
  out << "\n`brokersim COMMAND --help` shows a command's flags, and `brokersim --version` the version.\n"
         "Exit codes: 0 done, 1 an expectation failed, 2 bad input, 3 could not finish, 130 interrupted.\n";
}

void print_help(const Command& command) {
  const std::string operands = command.operands.empty() ? "" : " " + command.operands;
  std::cout << fmt::format("Usage: brokersim {}{} [FLAGS]\n\n{}.\n\n", command.name, operands,
                           command.summary)
            << describe(command)
            << fmt::format("\nExample:\n  brokersim {} {}\n", command.name, command.example);
}

[[noreturn]] void refuse(const Command& command, const std::string& cause, const std::string& remedy = "") {
  throw BadInput({"brokersim " + command.name, 0}, cause,
                 remedy.empty() ? fmt::format("see brokersim {} --help", command.name) : remedy);
}

Arguments parse(const Command& command, const std::vector<std::string>& words) {
  std::vector<po::option> options;
  const po::options_description description = describe(command);
  try {
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    options = po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const Flag& flag : command.flags) names.push_back("--" + flag.name);
    refuse(command, error.what(),
           suggestion(error.get_option_name(), std::vector<std::string_view>(names.begin(), names.end())));
  } catch (const po::error& error) {
    refuse(command, error.what());
  }
  Arguments arguments;
  for (const po::option& option : options) {
    auto& values = option.position_key >= 0 ? arguments.operands : arguments.flags[option.string_key];
    values.push_back(option.value.empty() ? "" : option.value.front());
  }
  for (const Flag& flag : command.flags) {
    if (!flag.repeats && arguments.all(flag.name).size() > 1)
      refuse(command, "--" + flag.name + " is given twice");
  }
  return arguments;
}

Exit dispatch(const std::vector<std::string>& words) {
  if (words.empty() || words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview(words.empty() ? std::cerr : std::cout);
    return words.empty() ? Exit::bad_input : Exit::done;
  }
  if (words[0] == "--version") {
    std::cout << "brokersim " BROKERSIM_VERSION "\n";
    return Exit::done;
  }
  const std::vector<Command> all = commands();
  const auto command = std::ranges::find(all, words[0], &Command::name);
  if (command == all.end()) {
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), &Command::name);
    const std::string guess = suggestion(words[0], names);
    throw BadInput({"brokersim", 0}, "there is no command " + words[0],
                   guess.empty() ? "see brokersim --help" : guess);
  }
  const Arguments arguments = parse(*command, {words.begin() + 1, words.end()});
  if (arguments.has("help")) {
    print_help(*command);
    return Exit::done;
  }
  const std::size_t least = command->operands.empty() ? 0 : 1;
  if (arguments.operands.size() < least) refuse(*command, command->operands + " is missing");
  if (arguments.operands.size() > least && !command->operands.ends_with("...")) {
    refuse(*command, "'" + arguments.operands[least] + "' is one word too many");
  }
  return command->run(arguments);
}

Exit fail(Exit code, std::string_view message) {
  std::cerr << message << '\n';
  return code;
}

Exit dispatch_and_report(const std::vector<std::string>& words) {
  try {
    OutputFile out("-");
    const absl::Cleanup restore = [plain = std::cout.rdbuf(out.stream().rdbuf())] { std::cout.rdbuf(plain); };
    const Exit code = dispatch(words);
    out.commit();
    return code;
  } catch (const BadInput& error) {
    return fail(Exit::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Exit::cannot_finish, "brokersim: out of memory");
  } catch (const std::exception& error) {
    return fail(Exit::cannot_finish, std::string("brokersim: ") + error.what());
  }
}

/// Otherwise a result file would get the number of a closed stream, and the text meant for that.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace

int run_cli(int argc, const char* const* argv) {
  occupy_closed_streams();
  // A write past `ulimit -f` then fails as on a full disk.
  std::signal(SIGXFSZ, [](int /*unused*/) {});
  // Result files have no name until they are whole, so there is nothing to clean up.
  std::signal(SIGINT, [](int /*unused*/) { std::_Exit(static_cast<int>(Exit::interrupted)); });
  return static_cast<int>(dispatch_and_report({argv + 1, argv + argc}));
}

}  // namespace brokersim
