#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace brokersim {

/// What a piece of work came to in its own process.
struct ChildResult {
  enum class Status : char { done = 'D', bad_input = 'B', cannot_finish = 'C', crashed = 'X' };

  Status status = Status::crashed;
  std::string text;  ///< what the work returned, or else what went wrong

  /// The text, if it is done. Otherwise throws BadInput or CannotFinish.
  [[nodiscard]] const std::string& value() const;
};

/// Runs `work(0)` to `work(count - 1)`, each in a fork of this process, `jobs` at a time. `on_done` hears of
/// each here, as it ends, and may return false to start no more. The children die with their parent.
void run_in_children(std::size_t count, std::size_t jobs, const std::function<std::string(std::size_t)>& work,
                     const std::function<bool(std::size_t, ChildResult)>& on_done);

ChildResult run_in_child(const std::function<std::string()>& work);

/// In a child: text to follow the cause, if its work cannot be finished.
void note_on_failure(std::string note);

/// Ends this process as a CannotFinish would, but runs no destructor.
[[noreturn]] void abandon_work(const std::string& cause);

/// The cores that this process may use.
std::size_t available_cores();

}  // namespace brokersim
