#pragma once

#include <functional>
#include <string>

#include <sys/types.h>

namespace brokersim {

/// A fork that is killed with this object, or when this process ends in any way.
class Process {
 public:
  /// `life` runs in the fork, and returns its exit code. It may `exec` instead. Throws CannotFinish.
  explicit Process(const std::function<int()>& life);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Returns the status of `waitpid`.
  int wait();

 private:
  pid_t id_;
};

/// A process whose standard output or standard error is a pipe to this one.
class PipedProcess {
 public:
  PipedProcess(int stream, const std::function<int()>& life);

  /// Adds to `output`. Returns false at its end.
  bool read_some();
  /// For `poll`.
  [[nodiscard]] int descriptor() const { return pipe_.read_end; }
  int wait() { return process_.wait(); }

  std::string output;

 private:
  struct Pipe {
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();

    int read_end = -1;
    int write_end = -1;
  };

  Pipe pipe_;
  Process process_;
};

/// The exit code of a process whose `exec` failed, as in a shell.
constexpr int no_such_program = 127;

/// `exit 1`, or the name of a signal.
std::string ending_of(int status);

}  // namespace brokersim
