#include "models/base/failure.hpp"

namespace brokersim {
namespace {

std::string lines(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += (text.empty() ? "" : "\n") + to_string(problem);
  return text;
}

}  // namespace

std::string to_string(const Location& where) {
  if (!where.file) return "";
  return where.line > 0 ? *where.file + ":" + std::to_string(where.line) : *where.file;
}

std::string to_string(const Problem& problem) {
  const std::string where = to_string(problem.where);
  return (where.empty() ? "" : where + ": ") + problem.cause +
         (problem.remedy.empty() ? "" : "; " + problem.remedy);
}

BadInput::BadInput(std::vector<Problem> problems)
    : std::runtime_error(lines(problems)), problems_(std::move(problems)) {}

BadInput::BadInput(Location where, std::string cause, std::string remedy)
    : BadInput(std::vector<Problem>{{std::move(where), std::move(cause), std::move(remedy)}}) {}

}  // namespace brokersim
