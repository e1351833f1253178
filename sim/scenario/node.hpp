#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/failure.hpp"

namespace brokersim::loading {

/// A YAML value that knows its key and where it was written.
struct Node {
  enum class Kind : std::uint8_t {
    null,  ///< reads as an empty map or list
    scalar,
    list,
    map,
    unset,  ///< a key that an override removes, though it was never given
    bad,    ///< already reported, so nothing more is said of it
  };

  Kind kind = Kind::null;
  bool quoted = false;
  bool quoted_key = false;
  int column = 0;
  Location where;   ///< of its key, if it has one
  std::string key;  ///< in a map
  std::string text;
  std::vector<Node> children;

  static Node scalar(std::string text) { return {.kind = Kind::scalar, .text = std::move(text)}; }

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }
  [[nodiscard]] bool is_bad() const { return kind == Kind::bad; }

  [[nodiscard]] bool has_bad_part() const;

  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// The child to blame for a key: the node itself where the key is left out.
  [[nodiscard]] const Node& at(std::string_view name) const;

  /// Removes a child and returns it, or a null node.
  Node take(std::string_view name);
  /// Takes the key and the location of `other`.
  void stand_at(const Node& other);
  /// Turns a short form into the long one: the value becomes the only child of a map, or of a list.
  void wrap(Kind outer, std::string inner_key = {});

  /// What it counts for against a limit, without its children: long texts count for more.
  [[nodiscard]] std::size_t weight() const { return 1 + (key.size() + text.size()) / 100; }
  /// For messages: `a list`, `'10x'`.
  [[nodiscard]] std::string describe() const;
};

/// Throws BadInput.
[[noreturn]] void refuse(const Node& node, std::string cause, std::string remedy);

/// `'text'`, cut short if it is long.
std::string quote(std::string_view text);

/// The candidate that `word` is a slip for, or Azure's spelling of; empty if there is none.
std::string_view closest(std::string_view word, std::span<const std::string_view> candidates);

/// "did you mean X?", or else the candidates to choose from.
std::string choose_from(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace brokersim::loading
