#include "sim/scenario/reader.hpp"

#include <algorithm>
#include <utility>

namespace brokersim::loading {
namespace {

std::string file_of(const Location& where) { return where.file ? *where.file : ""; }

}  // namespace

Reader::Origin Reader::origin(const Node& node) {
  return {file_of(node.where), node.where.line, node.column, node.children.empty()};
}

bool Reader::wants_remedy(const Node& node) const {
  const auto first = first_copies_.find(origin(node));
  return first == first_copies_.end() || first->second == &node;
}

void Reader::report(const Node& node, std::string cause, std::string remedy) {
  if (first_copies_.emplace(origin(node), &node).first->second != &node) return;
  problems_.push_back({node.where, std::move(cause), std::move(remedy)});
}

void Reader::report_unknown(const Node& node, std::string cause, std::string_view name,
                            const std::function<std::vector<std::string>()>& known) {
  if (!wants_remedy(node)) return;
  // Each suggestion looks at every name, so a flood of problems goes without.
  if (problems_.size() > 20) return report(node, std::move(cause), "declare it, or correct the name");
  const std::vector<std::string> names = known();
  report(node, std::move(cause), choose_from(name, Names(names.begin(), names.end())));
}

std::string_view Reader::meant_key(const Node& node, const Names& keys) {
  const auto [entry, is_new] = meant_keys_.try_emplace(origin(node));
  if (is_new) entry->second = closest(node.key, keys);
  return entry->second;
}

void Reader::attempt(Node& node, const std::function<void()>& read) {
  try {
    if (!node.is_bad()) read();
  } catch (const BadInput& error) {
    if (first_copies_.emplace(origin(node), &node).first->second == &node) {
      for (Problem problem : error.problems()) {
        if (!node.key.empty()) problem.cause = node.key + ": " + problem.cause;
        problems_.push_back(std::move(problem));
      }
    }
    node.kind = Node::Kind::bad;
  }
}

bool Reader::failed(const Names& keys) const {
  return std::ranges::any_of(keys, [&](std::string_view key) { return failed_.contains(key); });
}

bool Reader::varies(const Names& keys) const {
  return std::ranges::any_of(keys, [&](std::string_view key) { return varied.contains(key); });
}

void Reader::throw_problems() {
  if (problems_.empty()) return;
  std::multimap<std::pair<std::string, int>, Problem> by_line;
  std::set<std::string> said;
  for (const Problem& problem : std::exchange(problems_, {})) {
    if (!said.insert(to_string(problem)).second) continue;
    by_line.emplace(std::pair(file_of(problem.where), problem.where.line), problem);
  }
  std::vector<Problem> sorted;
  for (auto& [place, problem] : by_line) sorted.push_back(std::move(problem));
  throw BadInput(std::move(sorted));
}

}  // namespace brokersim::loading
