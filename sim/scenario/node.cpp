#include "sim/scenario/node.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/str_join.h>

#include "models/base/text.hpp"

namespace brokersim::loading {
namespace {

/// Equal for `lock_duration`, `LockDuration` and `lock-duration`.
std::string letters(std::string_view word) {
  std::string result = folded(word);
  std::erase_if(result, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return result;
}

}  // namespace

bool Node::has_bad_part() const { return is_bad() || std::ranges::any_of(children, &Node::has_bad_part); }

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }

const Node& Node::at(std::string_view name) const {
  const Node* child = find(name);
  return child != nullptr ? *child : *this;
}

Node Node::take(std::string_view name) {
  const auto found = std::ranges::find(children, name, &Node::key);
  if (found == children.end()) return {};
  Node child = std::move(*found);
  children.erase(found);
  return child;
}

void Node::stand_at(const Node& other) {
  key = other.key;
  quoted_key = other.quoted_key;
  where = other.where;
  column = other.column;
}

void Node::wrap(Kind outer, std::string inner_key) {
  Node inner = std::exchange(*this, Node{.kind = outer});
  stand_at(inner);
  inner.key = std::move(inner_key);
  inner.quoted_key = false;
  children.push_back(std::move(inner));
}

std::string Node::describe() const {
  if (is_scalar()) return quote(text);
  if (is_list()) return "a list";
  return is_map() ? "a map" : "nothing";
}

void refuse(const Node& node, std::string cause, std::string remedy) {
  throw BadInput(node.where, std::move(cause), std::move(remedy));
}

std::string quote(std::string_view text) {
  std::size_t end = 120;
  if (text.size() <= end) return "'" + std::string(text) + "'";
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return "'" + std::string(text.substr(0, end)) + "...'";
}

std::string_view closest(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string typed = letters(word);
  const std::string slip = suggestion(word, candidates);
  std::string_view best;
  for (const std::string_view candidate : candidates) {
    if (letters(candidate) == typed) return candidate;
    if (slip.ends_with(" " + std::string(candidate) + "?")) best = candidate;
  }
  if (!best.empty()) return best;
  for (const std::string_view candidate : candidates) {  // as MaxSizeInMegabytes is for max_size
    if (candidate.size() > std::max<std::size_t>(6, best.size()) && typed.starts_with(letters(candidate))) {
      best = candidate;
    }
  }
  return best;
}

std::string choose_from(std::string_view word, std::span<const std::string_view> candidates) {
  if (const std::string_view meant = closest(word, candidates); !meant.empty()) {
    return "did you mean " + std::string(meant) + "?";
  }
  if (candidates.empty()) return "none is declared";
  const auto shown = candidates.first(std::min<std::size_t>(candidates.size(), 30));
  return "use one of " + absl::StrJoin(std::vector<std::string>(shown.begin(), shown.end()), ", ") +
         (shown.size() < candidates.size() ? ", ..." : "");
}

}  // namespace brokersim::loading
