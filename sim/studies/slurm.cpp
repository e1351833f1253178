#include "sim/studies/slurm.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/reports/markup.hpp"
#include "models/base/failure.hpp"
#include "sim/processes/process.hpp"

namespace brokersim {
namespace {

namespace fs = std::filesystem;

std::string shell_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += " " + shell_word(word);
  return line;
}

std::string task_script(const JobArray& array) {
  return fmt::format(
      R"(cd {} && exec {}{} --shard "$SLURM_ARRAY_TASK_ID/{}" --jobs "${{SLURM_CPUS_PER_TASK:-1}}")",
      shell_word(fs::current_path().string()), shell_word(fs::read_symlink("/proc/self/exe").string()),
      shell_words(array.arguments), array.tasks);
}

/// Slurm expands each `%` of the whole path, and has no way to keep both a backslash and a pattern.
std::string log_pattern(const fs::path& folder) {
  const std::string path = fs::absolute(folder);
  if (path.find('\\') != std::string::npos)
    throw BadInput({path, 0}, "Slurm cannot write logs to a path with a backslash", "name another --out");
  return absl::StrReplaceAll(path, {{"%", "%%"}}) + "/slurm-%A_%a.log";
}

/// The user's options follow ours, so they win.
std::string sbatch_command(const JobArray& array) {
  return "exec sbatch" +
         shell_words({"--parsable", "--wait", "--job-name=brokersim",
                      fmt::format("--array=1-{}", array.tasks), "--output=" + log_pattern(array.log_folder),
                      "--open-mode=append", "--wrap=" + task_script(array)}) +
         shell_words(array.options) + " </dev/null";
}

/// From `ID` or `ID;CLUSTER`, on a whole line. A site's sbatch may print other lines too.
std::string job_id_in(const std::string& output) {
  for (std::size_t start = 0, end = 0; (end = output.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::size_t stop = output.find_first_not_of("0123456789", start);
    if (stop > start && (stop == end || output[stop] == ';')) return output.substr(start, stop - start);
  }
  return {};
}

}  // namespace

void check_sbatch_options(const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    const Location where("--sbatch " + option, 0);
    if (!option.starts_with('-') || option.find(' ') < option.find('=')) {
      throw BadInput(where, "this is not one option of sbatch",
                     "give each its own flag, as in --sbatch=--partition=short --sbatch=--time=30");
    }
    if (option.starts_with("-a") || option.starts_with("--ar") || option.starts_with("--wr"))
      throw BadInput(where, "the sweep makes the array and its script", "set the array's size with --tasks");
  }
}

std::string run_job_array(const JobArray& array, const std::function<void(const std::string&)>& on_waiting) {
  const std::string command = sbatch_command(array);
  PipedProcess sbatch(STDOUT_FILENO, [&] {
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    return no_such_program;
  });
  for (pollfd pipe{.fd = sbatch.descriptor(), .events = POLLIN};;) {
    if (poll(&pipe, 1, 1000) > 0 && !sbatch.read_some()) break;
    if (const std::string id = job_id_in(sbatch.output); !id.empty()) on_waiting(id);
  }
  const int status = sbatch.wait();
  std::string id = job_id_in(sbatch.output);
  if (!id.empty()) return id;
  throw CannotFinish(
      WEXITSTATUS(status) == no_such_program
          ? "sbatch was not found; run this on a login node of the cluster, or leave out --slurm"
          : "sbatch submitted no job; see its message, and check the --sbatch options");
}

}  // namespace brokersim
