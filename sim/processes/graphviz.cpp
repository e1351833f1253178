#include "sim/processes/graphviz.hpp"

#include <array>
#include <cstring>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/base/failure.hpp"

namespace brokersim {
namespace {

/// Unlike a pipe, it never fills.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = {}) : descriptor_(memfd_create("dot", MFD_CLOEXEC)) {
    if (pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text))
      throw CannotFinish("there is no room for Graphviz's files");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[nodiscard]] std::string text() const {
    std::string text(static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_END)), '\0');
    if (pread(descriptor_, text.data(), text.size(), 0) != std::ssize(text))
      throw CannotFinish("Graphviz's output cannot be read");
    return text;
  }

 private:
  int descriptor_;
};

std::string run_dot(std::string option, const std::string& input) {
  const MemoryFile in(input);
  const MemoryFile out;
  const MemoryFile errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  std::string program = "dot";
  const std::array<char*, 3> words{program.data(), option.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw CannotFinish(std::string("--html needs Graphviz's dot, which cannot be run: ") +
                       std::strerror(error) + "; install the package graphviz");
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) throw CannotFinish("Graphviz's dot failed: " + errors.text());
  return out.text();
}

}  // namespace

void require_graphviz() { run_dot("-V", ""); }

std::string lay_out_graphs(const std::string& dot) { return run_dot("-Tsvg", dot); }

}  // namespace brokersim
