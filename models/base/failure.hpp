#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace brokersim {

/// A place in a user's file. Line 0 means the whole of it, or a command-line flag.
struct Location {
  std::shared_ptr<const std::string> file;
  int line = 0;

  Location() = default;
  Location(std::string name, int at) : file(std::make_shared<const std::string>(std::move(name))), line(at) {}
};

/// `file:line`
std::string to_string(const Location& where);

struct Problem {
  Location where;
  std::string cause;
  std::string remedy;
};

/// `file:line: cause; remedy`
std::string to_string(const Problem& problem);

/// The user's input is wrong (exit 2).
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(std::vector<Problem> problems);
  BadInput(Location where, std::string cause, std::string remedy);

  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

/// The input is valid, but the work cannot be finished (exit 3).
class CannotFinish : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace brokersim
