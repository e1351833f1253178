#include "sim/processes/children.hpp"

#include <cstdio>
#include <list>
#include <utility>
#include <vector>

#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include "models/base/failure.hpp"
#include "sim/processes/process.hpp"

namespace brokersim {
namespace {

using Status = ChildResult::Status;

bool is_child = false;
std::string failure_note;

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

/// A child's standard error carries whatever it writes there, then a zero byte and its result.
int report(const ChildResult& result) {
  const std::string text = std::string{'\0', static_cast<char>(result.status)} + result.text +
                           (result.status == Status::cannot_finish ? failure_note : "");
  return std::fwrite(text.data(), 1, text.size(), stderr) == text.size() ? 0 : 1;
}

struct Child {
  Child(std::size_t number, const std::function<std::string()>& work)
      : index(number), process(STDERR_FILENO, [&] {
          is_child = true;
          failure_note.clear();
          return report(attempt(work));
        }) {}

  ChildResult finish() {
    const int status = process.wait();
    const std::string& output = process.output;
    const std::size_t mark = output.find('\0');
    if (status == 0 && mark != std::string::npos)
      return {static_cast<Status>(output[mark + 1]), output.substr(mark + 2)};
    return {Status::crashed,
            output.empty() ? "its process ended: " + ending_of(status) : output.substr(0, mark)};
  }

  std::size_t index;
  PipedProcess process;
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
    for (const Child& child : children) pipes.push_back({.fd = child.process.descriptor(), .events = POLLIN});
    poll(pipes.data(), pipes.size(), -1);
    auto child = children.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents == 0 || child->process.read_some()) {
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

void note_on_failure(std::string note) { failure_note = std::move(note); }

void abandon_work(const std::string& cause) {
  if (is_child) _exit(report({Status::cannot_finish, cause}));
  const char* erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fprintf(stderr, "%sbrokersim: %s\n", erase_progress, cause.c_str());
  _exit(3);
}

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

}  // namespace brokersim
