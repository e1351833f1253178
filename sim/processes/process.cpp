#include "sim/processes/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/base/failure.hpp"

namespace brokersim {
namespace {

[[noreturn]] void fail_to_start() {
  throw CannotFinish(std::string("no process can be started: ") + std::strerror(errno));
}

pid_t start(const std::function<int()>& life) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) fail_to_start();
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  _exit(getppid() == parent ? life() : 1);
}

}  // namespace

Process::Process(const std::function<int()>& life) : id_(start(life)) {}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  wait();
}

int Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return status;
}

PipedProcess::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
  read_end = ends[0];
  write_end = ends[1];
}

PipedProcess::Pipe::~Pipe() {
  close(read_end);
  if (write_end >= 0) close(write_end);
}

PipedProcess::PipedProcess(int stream, const std::function<int()>& life)
    : process_([&] {
        dup2(pipe_.write_end, stream);
        return life();
      }) {
  close(std::exchange(pipe_.write_end, -1));
}

bool PipedProcess::read_some() {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(pipe_.read_end, buffer.data(), buffer.size());
  if (count > 0) output.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

std::string ending_of(int status) {
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit " + std::to_string(WEXITSTATUS(status));
}

}  // namespace brokersim
