#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/enum_names.hpp"
#include "models/message/value.hpp"

namespace brokersim {

/// The text fields that most messages lack. They are kept among the properties to keep a message small.
enum class Header : std::uint8_t {
  subject,
  correlation_id,
  partition_key,
  to,
  reply_to,
  reply_to_session_id,
  content_type,
  body,
  dead_letter_reason,
  dead_letter_error_description,
  dead_letter_source,
};
constexpr auto names(Header /*unused*/) {
  return spelled("subject", "correlation_id", "partition_key", "to", "reply_to", "reply_to_session_id",
                 "content_type", "body", "dead_letter_reason", "dead_letter_error_description",
                 "dead_letter_source");
}

/// A header, or the name of an application property. Names ignore case and keep their spelling (SEND-8).
/// Making one from text takes a look-up; comparing two does not.
class PropertyName {
 public:
  constexpr PropertyName(Header header) : key_(static_cast<std::uint32_t>(header)) {}
  PropertyName(std::string_view name);
  PropertyName(const char* name) : PropertyName(std::string_view(name)) {}
  PropertyName(const std::string& name) : PropertyName(std::string_view(name)) {}

  /// The name, if any property was ever called so. It keeps names computed at run time out of the table.
  static std::optional<PropertyName> existing(std::string_view name);

  [[nodiscard]] bool is_header() const { return key_ < count_of<Header>; }
  [[nodiscard]] std::string_view spelling() const;
  /// Equal for equal names. It differs between runs, so no result may depend on its value.
  [[nodiscard]] std::uint32_t key() const { return key_; }

  bool operator==(const PropertyName& other) const { return key_ == other.key_; }

 private:
  std::uint32_t key_;
  const std::string* spelling_ = nullptr;
};

struct Property {
  PropertyName name;
  Value value;
};

class Properties {
 public:
  Properties() = default;
  Properties(std::initializer_list<Property> properties) {
    for (const Property& property : properties) set(property.name, property.value);
  }

  Properties(const Properties&) = default;
  Properties(Properties&&) = default;
  Properties& operator=(Properties&&) = default;
  /// Most messages have none, and a vector is slow to notice that.
  Properties& operator=(const Properties& other) {
    if (this != &other && !(empty() && other.empty())) items_ = other.items_;
    return *this;
  }

  [[nodiscard]] const Value* find(PropertyName name) const {
    for (const Property& property : items_) {
      if (property.name == name) return &property.value;
    }
    return nullptr;
  }

  /// The property's text; empty where it is missing or of another type.
  [[nodiscard]] std::string_view text(PropertyName name) const {
    const auto* text = std::get_if<std::string>(find(name));
    return text != nullptr ? std::string_view(*text) : std::string_view();
  }

  void set(PropertyName name, Value value);
  void remove(PropertyName name);
  void clear() { items_.clear(); }

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

 private:
  std::vector<Property> items_;
};

}  // namespace brokersim
