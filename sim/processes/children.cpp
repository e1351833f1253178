#include "sim/processes/children.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <list>
#include <system_error>
#include <utility>
#include <vector>

#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/base/failure.hpp"

namespace brokersim {
namespace {

using Status = ChildResult::Status;

ChildResult attempt(const std::function<std::string()>& work) {
  try {
    return {Status::done, work()};
  } catch (const BadInput& error) {
    return {Status::bad_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {Status::cannot_finish, "out of memory"};
  } catch (const std::exception& error) {
    return {Status::cannot_finish, error.what()};
  }
}

/// A forked process. Its pipe carries whatever it writes to standard error, then a zero byte and its result.
class Child {
 public:
  Child(std::size_t number, const std::function<std::string()>& work) : index(number) {
    std::array<int, 2> ends{};
    const pid_t parent = getpid();
    if (pipe(ends.data()) != 0 || (pid_ = fork()) < 0) {
      throw CannotFinish("no process can be started: " + std::generic_category().message(errno));
    }
    if (pid_ == 0) live(parent, ends[1], work);
    close(ends[1]);
    pipe_end = ends[0];
  }
  Child(const Child&) = delete;

  ~Child() {
    close(pipe_end);
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  /// Returns false at the end of its output.
  bool read_some() {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(pipe_end, buffer.data(), buffer.size());
    if (count > 0) output_.append(buffer.data(), static_cast<std::size_t>(count));
    return count > 0 || (count < 0 && errno == EINTR);
  }

  ChildResult finish() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    const std::size_t mark = output_.find('\0');
    if (status == 0 && mark != std::string::npos)
      return {static_cast<Status>(output_[mark + 1]), output_.substr(mark + 2)};
    const std::string how =
        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit " + std::to_string(WEXITSTATUS(status));
    return {Status::crashed, output_.empty() ? "its process ended: " + how : output_.substr(0, mark)};
  }

  std::size_t index;
  int pipe_end = -1;

 private:
  [[noreturn]] static void live(pid_t parent, int out, const std::function<std::string()>& work) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    dup2(out, STDERR_FILENO);
    const ChildResult result = attempt(work);
    const std::string text = std::string{'\0', static_cast<char>(result.status)} + result.text;
    for (std::string_view rest = text; !rest.empty();) {
      const ssize_t count = write(out, rest.data(), rest.size());
      if (count < 0) _exit(1);
      rest.remove_prefix(static_cast<std::size_t>(count));
    }
    _exit(0);
  }

  pid_t pid_ = 0;
  std::string output_;
};

}  // namespace

const std::string& ChildResult::value() const {
  if (status == Status::bad_input) throw BadInput({}, text, "");
  if (status != Status::done) throw CannotFinish(text);
  return text;
}

void run_in_children(std::size_t count, std::size_t jobs, const std::function<std::string(std::size_t)>& work,
                     const std::function<bool(std::size_t, ChildResult)>& on_done) {
  std::list<Child> children;
  std::size_t next = 0;
  const auto start_more = [&] {
    for (; next < count && children.size() < jobs; ++next)
      children.emplace_back(next, [&] { return work(next); });
  };
  for (start_more(); !children.empty(); start_more()) {
    std::vector<pollfd> pipes;
    for (const Child& child : children) pipes.push_back({.fd = child.pipe_end, .events = POLLIN});
    poll(pipes.data(), pipes.size(), -1);
    auto child = children.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents == 0 || child->read_some()) {
        ++child;
        continue;
      }
      if (!on_done(child->index, child->finish())) next = count;
      child = children.erase(child);
    }
  }
}

ChildResult run_in_child(const std::function<std::string()>& work) {
  ChildResult only;
  run_in_children(
      1, 1, [&](std::size_t /*unused*/) { return work(); },
      [&](std::size_t /*unused*/, ChildResult result) {
        only = std::move(result);
        return true;
      });
  return only;
}

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

}  // namespace brokersim
