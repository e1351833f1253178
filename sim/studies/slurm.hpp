#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace brokersim {

/// Slurm's default MaxArraySize allows no higher index.
inline constexpr std::size_t most_slurm_tasks = 1000;

/// Each task runs this program from the working folder, with `arguments`, its own `--shard` and `--jobs`.
struct JobArray {
  std::vector<std::string> arguments;
  std::size_t tasks = 1;
  std::vector<std::string> options;  ///< the user's, for sbatch: one word each
  std::filesystem::path log_folder;
};

/// Throws BadInput for a word that is no option, or one that would replace the array or its script.
void check_sbatch_options(const std::vector<std::string>& options);

/// Submits the array, and returns its job id once every task has ended, well or not. Until then, `on_waiting`
/// is given that id every second. Throws CannotFinish if nothing was submitted.
std::string run_job_array(const JobArray& array, const std::function<void(const std::string&)>& on_waiting);

}  // namespace brokersim
