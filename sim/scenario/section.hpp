#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/scenario/reader.hpp"

/// Each key is declared once, in a `Section`. Reading, suggestions, defaults and the outline follow from
/// that.
namespace brokersim::loading {

struct KeyInfo;

/// What a value looks like, for messages and schemas.
struct Form {
  std::string_view kind;  ///< `duration`, `choice`, `section`, `list` and so on
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  Names choices;  ///< of a choice; of another kind, the words that it takes as well
  const std::vector<KeyInfo>* keys = nullptr;  ///< of a section, or of each item of a list or collection
  std::string_view short_key;                  ///< of those, the one that a single value stands for
};

struct KeyInfo {
  std::string_view name;
  std::string_view description;
  Form form;
  bool required = false;
  std::string_view needs;  ///< when it has an effect
  Names deciders;          ///< the keys that settle whether it has
};

template <class V>
struct Type {
  Form form;
  std::function<V(Node&, Reader&)> read;  ///< throws BadInput, or reports to the reader
  std::function<Node(const V&)> show;     ///< a default; absent or null where there is none to write
};

void expect_map(Node& node);
void expect_list(Node& node);

/// Finds the child for each key, and reports those that are unknown or missing.
std::vector<Node*> match_keys(Node& node, std::string_view noun, const std::vector<KeyInfo>& keys,
                              Reader& reader);
void report_idle(const Node& node, const KeyInfo& key, Reader& reader);

/// The keys of a map that is read into a `T`. They are read in the order of their declaration.
template <class T>
class Section {
 public:
  using Read = std::function<void(Node&, T&, Reader&)>;

  /// `noun` is for messages: "a queue".
  explicit Section(std::string_view noun) : noun_(noun) {}

  /// A key that fills a member, or an optional one.
  template <class Member, class Owner, class V>
  Section& key(std::string_view name, Member Owner::* member, const Type<V>& type,
               std::string_view description) {
    key(name, type.form, description, [member, read = type.read](Node& node, T& object, Reader& reader) {
      object.*member = read(node, reader);
    });
    if constexpr (std::is_same_v<Member, V>) {
      if (type.show)
        keys_.back().show = [member, show = type.show](const T& object) { return show(object.*member); };
    }
    return *this;
  }

  /// A key with its own way of reading, and no default.
  Section& key(std::string_view name, Form form, std::string_view description, Read read) {
    infos_.push_back({.name = name, .description = description, .form = std::move(form)});
    keys_.push_back({.read = std::move(read)});
    return *this;
  }

  /// The keys of a member, written in the same map.
  template <class Part>
  Section& embed(const Section<Part>& section, Part T::* part) {
    for (std::size_t i = 0; i < section.keys_.size(); ++i) {
      const auto inner = section.keys_[i];
      infos_.push_back(section.infos_[i]);
      Key& outer = keys_.emplace_back();
      outer.read = [=](Node& node, T& object, Reader& reader) { inner.read(node, object.*part, reader); };
      if (inner.show) outer.show = [=](const T& object) { return inner.show(object.*part); };
      if (inner.applies) {
        outer.applies = [=](const T& object, const Reader& reader) {
          return inner.applies(object.*part, reader);
        };
      }
    }
    return *this;
  }

  // These qualify the last key.

  Section& required() { return infos_.back().required = true, *this; }

  /// Where `applies` is false the key is refused, unless one of `deciders` varies; and it is never printed.
  Section& only(std::string_view needs, Names deciders,
                std::function<bool(const T&, const Reader&)> applies) {
    infos_.back().needs = needs;
    infos_.back().deciders = std::move(deciders);
    keys_.back().applies = std::move(applies);
    return *this;
  }

  /// Runs before the next key is read, with the whole map, whether or not the last key was given.
  Section& then(Read step) { return keys_.back().then = std::move(step), *this; }

  /// Makes the last key print as an empty map would, with all its defaults.
  Section& with_defaults() {
    keys_.back().show = [](const T& /*object*/) { return Node{.kind = Node::Kind::map}; };
    return *this;
  }

  /// Lets a single value stand for a map that has only this key.
  Section& short_form() { return short_key_ = infos_.back().name, *this; }

  [[nodiscard]] const std::vector<KeyInfo>& keys() const { return infos_; }
  [[nodiscard]] Form form(std::string_view kind = "section") const {
    return {.kind = kind, .keys = &infos_, .short_key = short_key_};
  }

  /// Changes the members whose keys are given, so it can also update an object.
  void read(Node& node, T& object, Reader& reader) const {
    if (node.is_scalar() && !short_key_.empty()) node.wrap(Node::Kind::map, std::string(short_key_));
    const std::vector<Node*> given = match_keys(node, noun_, infos_, reader);
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (Node* child = given[i]) {
        reader.attempt(*child, [&] { keys_[i].read(*child, object, reader); });
        if (child->is_bad()) reader.note_failure(child->key);
      }
      if (keys_[i].then) keys_[i].then(node, object, reader);
    }
    if (reader.completing) return complete(node, given, object, reader);
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (given[i] != nullptr && is_idle(i, object, reader)) report_idle(*given[i], infos_[i], reader);
    }
  }

  /// Each key that has a plain value in `object`, with that value.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> values(const T& object) const {
    std::vector<std::pair<std::string, std::string>> found;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const Node shown = keys_[i].show ? keys_[i].show(object) : Node{};
      if (shown.is_scalar()) found.emplace_back(infos_[i].name, shown.text);
    }
    return found;
  }

  /// The section, which must outlive it, as the value of a key.
  [[nodiscard]] Type<T> type() const {
    return {form(), [this](Node& node, Reader& reader) {
              T object{};
              read(node, object, reader);
              return object;
            }};
  }

 private:
  template <class>
  friend class Section;

  struct Key {
    Read read;
    std::function<Node(const T&)> show;
    std::function<bool(const T&, const Reader&)> applies;
    Read then;
  };

  [[nodiscard]] bool is_idle(std::size_t i, const T& object, const Reader& reader) const {
    return keys_[i].applies && !keys_[i].applies(object, reader);
  }

  void complete(Node& node, const std::vector<Node*>& given, T& object, Reader& reader) const {
    std::vector<Node> children;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (is_idle(i, object, reader)) continue;
      Node child = given[i] != nullptr ? std::move(*given[i])
                   : keys_[i].show     ? keys_[i].show(object)
                                       : Node{};
      if (child.is_null()) continue;
      child.key = infos_[i].name;
      if (given[i] == nullptr && child.is_map()) keys_[i].read(child, object, reader);
      children.push_back(std::move(child));
    }
    node.children = std::move(children);
  }

  std::string_view noun_;
  std::string_view short_key_;
  std::vector<KeyInfo> infos_;
  std::vector<Key> keys_;
};

/// Calls `read` for each item of a list, or of a map of names, so that one bad item hides no other.
void read_items(Node& node, Reader& reader, const std::function<void(Node&)>& read);

/// A list with one element for each item, good or bad.
template <class V>
Type<std::vector<V>> list_of(const Type<V>& item) {
  return {{.kind = "list", .keys = item.form.keys, .short_key = item.form.short_key},
          [read = item.read](Node& node, Reader& reader) {
            expect_list(node);
            std::vector<V> values(node.children.size());
            read_items(node, reader, [&](Node& child) {
              values[static_cast<std::size_t>(&child - node.children.data())] = read(child, reader);
            });
            return values;
          }};
}

/// A map from names to items that have a `name`.
template <class V>
Type<std::vector<V>> collection_of(const Type<V>& item) {
  return {{.kind = "collection", .keys = item.form.keys, .short_key = item.form.short_key},
          [read = item.read](Node& node, Reader& reader) {
            expect_map(node);
            std::vector<V> values;
            read_items(node, reader,
                       [&](Node& child) { values.emplace_back(read(child, reader)).name = child.key; });
            return values;
          }};
}

}  // namespace brokersim::loading
