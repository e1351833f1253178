#include "sim/import/entry.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "models/base/text.hpp"
#include "sim/scenario/expand.hpp"
#include "sim/scenario/yaml.hpp"

namespace brokersim::importing {
namespace {

void print_entry(const Entry& entry, std::size_t indent, const Location& outer, Printed& printed) {
  const Location& where = entry.where.file ? entry.where : outer;
  std::string& yaml = printed.yaml;
  yaml.append(indent, ' ').append(yaml_text(entry.key)).append(":");
  if (entry.children.empty()) yaml += " " + (entry.value.empty() ? "{}" : entry.value);
  if (!entry.comment.empty()) yaml += "  # " + entry.comment;
  yaml += '\n';
  printed.origins.push_back(where);
  for (const Entry& child : entry.children) print_entry(child, indent + 2, where, printed);
}

}  // namespace

std::string yaml_text(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return absl::ascii_isalnum(letter) ||
           std::string_view("._-/").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  const bool is_word = !text.empty() && text.front() != '-' && std::ranges::all_of(text, is_plain);
  return (is_word && folded(text) != "null") || text == "$Default" ? text : yaml_quoted(text);
}

std::string yaml_quoted(const std::string& text) {
  loading::Node node{.kind = loading::Node::Kind::scalar, .quoted = true, .text = text};
  loading::escape_dollars(node);
  return loading::to_one_line(node);
}

Printed print(const Entries& entries) {
  Printed printed;
  for (const Entry& entry : entries) {
    if (!entry.value.empty() || !entry.children.empty()) print_entry(entry, 0, {}, printed);
  }
  return printed;
}

}  // namespace brokersim::importing
