#pragma once

#include <map>

#include "sim/import/arm/functions.hpp"

/// The template functions by subject, and what they share.
namespace brokersim::importing {

/// How a function treats its arguments.
enum class Takes : std::uint8_t {
  values,  ///< it reads them through, so an unknown one makes the result unknown
  texts,   ///< the same, but it works on the stand-in of an unknown one
  shapes,  ///< as `values`, but it looks no deeper than their top
  any,     ///< it only passes them on
};

struct Function {
  Takes takes;
  Json (*apply)(const Call&);
};

/// By folded name.
using Functions = std::map<std::string_view, Function>;

Functions text_functions();
Functions collection_functions();

/// Of text, an array or an object.
std::size_t length(const Json& value);
/// Of text or an array, with both ends held within it.
Json slice(const Json& whole, std::int64_t from, std::int64_t to);
/// Text, which is unknown if a part is.
Json joined(const Call& call, std::span<const Json> parts, const std::string& joint);
/// The text of the first argument, once a search in it for `sought` is paid for.
const std::string& searched(const Call& call, const Json& sought);
void check_length(const Call& call, std::size_t size);
/// The result of a function that only Azure can work out.
Json unknown(const Call& call, std::string_view stand_in);

}  // namespace brokersim::importing
