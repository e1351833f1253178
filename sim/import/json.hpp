#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/import/notes.hpp"

namespace brokersim::importing {

/// A value was needed that only a deployment can give.
class NotKnown : public BadInput {
 public:
  using BadInput::BadInput;
};

/// A JSON value that knows its key and where it was written. Copies share their items. Keys ignore case, and
/// text may stand for a number or a boolean, as they do in Azure. An accessor throws BadInput for a value of
/// another kind.
struct Json {
  enum class Kind : std::uint8_t {
    null,  ///< reads as an empty array or object
    boolean,
    number,
    text,
    array,
    object,
    unknown,  ///< of a template, until it is deployed; its text is a stand-in, with the unknown parts in
              ///< braces
    fault,    ///< of an expression, which is reported only if the value is used
  };
  struct Parts;

  Kind kind = Kind::null;
  std::string text;  ///< of any scalar
  Location where;
  std::string key;  ///< in an object
  std::shared_ptr<const Parts> parts;
  std::shared_ptr<const Problem> problem;  ///< why it is unknown, or its fault

  static Json of_truth(bool value) { return {Kind::boolean, value ? "true" : "false"}; }
  static Json of_integer(std::int64_t value) { return {Kind::number, std::to_string(value)}; }
  static Json of_text(std::string value) { return {Kind::text, std::move(value)}; }
  static Json of_array(std::vector<Json> items);
  /// Of members with the same key, the last value stands in the first place.
  static Json of_object(std::vector<Json> members);
  static Json of_unknown(std::string_view stand_in, Problem why);

  [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  /// Null, or text, an array or an object with nothing in it.
  [[nodiscard]] bool is_empty() const;

  [[nodiscard]] bool truth() const;
  [[nodiscard]] std::int64_t integer() const;
  /// Of any scalar.
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] std::span<const Json> items() const;
  [[nodiscard]] std::span<const Json> members() const;

  /// Null unless this is an object with such a member.
  [[nodiscard]] const Json* find(std::string_view name) const;
  /// The member of an object, or a null value.
  const Json& operator[](std::string_view name) const;
  /// The member, which `owner` must have: "a queue".
  [[nodiscard]] const Json& require(std::string_view name, std::string_view owner) const;

  [[nodiscard]] Json with_key(std::string name) const;

  /// Its values at every depth, where long texts count for more.
  [[nodiscard]] std::size_t weight() const;
  [[nodiscard]] std::size_t depth() const;
  /// For messages: `an array`, `'10x'`.
  [[nodiscard]] std::string describe() const;
  /// Compact JSON.
  [[nodiscard]] std::string dump() const;

  /// Throws for a value that is not `wanted`: "an array".
  [[noreturn]] void refuse_kind(std::string_view wanted) const;
};

bool operator==(const Json& left, const Json& right);

/// JSON as Azure reads it: with a byte order mark, comments, trailing commas and line breaks in strings. With
/// a `start` of line 0, all its values stand there.
Json parse_json(std::string_view text, const Location& start, Notes& notes);

}  // namespace brokersim::importing
