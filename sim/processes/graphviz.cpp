#include "sim/processes/graphviz.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/base/failure.hpp"
#include "sim/processes/process.hpp"

namespace brokersim {
namespace {

/// Unlike a pipe, it never fills.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = {}) : descriptor_(memfd_create("dot", MFD_CLOEXEC)) {
    // Unlike a write that falls short, this gives the reason.
    if (ftruncate(descriptor_, std::ssize(text)) != 0 ||
        pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text)) {
      throw CannotFinish(std::string("Graphviz's input could not be written: ") + std::strerror(errno));
    }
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

std::string run_dot(const char* option, const std::string& input) {
  const MemoryFile in(input);
  const MemoryFile out;
  const MemoryFile errors;
  const int status = Process([&] {
                       dup2(in.descriptor(), STDIN_FILENO);
                       dup2(out.descriptor(), STDOUT_FILENO);
                       dup2(errors.descriptor(), STDERR_FILENO);
                       execlp("dot", "dot", option, nullptr);
                       std::fputs(std::strerror(errno), stderr);
                       return no_such_program;
                     }).wait();
  if (WEXITSTATUS(status) == no_such_program) {
    throw CannotFinish("--html needs Graphviz's dot, which cannot be run: " + errors.text() +
                       "; install the package graphviz");
  }
  if (status != 0) throw CannotFinish("Graphviz's dot failed (" + ending_of(status) + "): " + errors.text());
  return out.text();
}

}  // namespace

void require_graphviz() { run_dot("-V", ""); }

std::string lay_out_graphs(const std::string& dot) { return run_dot("-Tsvg", dot); }

}  // namespace brokersim
