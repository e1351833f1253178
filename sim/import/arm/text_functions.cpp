#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <boost/crc.hpp>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/import/arm/library.hpp"
#include "sim/import/limits.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {
namespace {

using Kind = Json::Kind;
using C = const Call&;
using Items = std::vector<Json>;

/// As `string()` shows a value.
std::string shown(const Json& value) {
  if (value.is(Kind::boolean)) return value.truth() ? "True" : "False";
  return value.parts ? value.dump() : value.string();
}

void append(C call, std::string& text, std::string_view more) {
  check_length(call, text.size() + more.size());
  text += more;
}

Json substring(C call) {
  const auto size = static_cast<std::int64_t>(call[0].string().size());
  const std::int64_t from = call[1].integer();
  const std::int64_t wanted = call.size() > 2 ? call[2].integer() : size - std::max<std::int64_t>(from, 0);
  if (from < 0 || wanted < 0 || wanted > size - from) call.refuse("reaches outside " + call[0].describe());
  return slice(call[0], from, from + wanted);
}

Json replace(C call) {
  const std::string& old = call[1].string();
  if (old.empty()) call.refuse("has nothing to look for");
  Items pieces;
  for (const auto piece : absl::StrSplit(searched(call, call[1]), old))
    pieces.push_back(Json::of_text(std::string(piece)));
  call.budget.spend(pieces.size(), call.where);
  return joined(call, pieces, call[2].string());
}

Json split(C call) {
  const auto delimiters = call[1].parts ? call[1].items() : call.arguments.subspan(1, 1);
  for (const Json& delimiter : delimiters)
    call.budget.spend(searched(call, delimiter).size() / 16, call.where);
  Items pieces{Json::of_text("")};
  for (std::string_view rest = call[0].string(); !rest.empty();) {
    const auto found = std::ranges::find_if(
        delimiters, [&](const Json& each) { return !each.text.empty() && rest.starts_with(each.text); });
    if (found == delimiters.end()) {
      pieces.back().text += rest.front();
    } else {
      pieces.push_back(Json::of_text(""));
    }
    rest.remove_prefix(found == delimiters.end() ? 1 : found->text.size());
  }
  return Json::of_array(std::move(pieces));
}

std::string padded(C call, const std::string& text, std::int64_t width, char filler) {
  const std::size_t size = std::max(static_cast<std::size_t>(std::max<std::int64_t>(width, 0)), text.size());
  check_length(call, size);
  return std::string(size - text.size(), filler) + text;
}

/// `0`, `0:D3` or `0:000`, of .NET's composite formats.
std::string format_item(C call, const std::string& item) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(item, absl::MaxSplits(':', 1));
  const std::string style = folded(parts.second);
  std::uint32_t place = 0;
  auto width = static_cast<std::int64_t>(style.size());
  const bool is_padding = style.find_first_not_of('0') == std::string::npos || style == "d" ||
                          (style.starts_with('d') && absl::SimpleAtoi(style.substr(1), &width));
  if (!absl::SimpleAtoi(parts.first, &place) || !is_padding)
    call.refuse("cannot fill " + loading::quote("{" + item + "}"), "write {0}, or {0:D3} for leading zeros");
  const Json& value = call[std::size_t{place} + 1];
  call.budget.spend(value.weight(), call.where);
  if (!value.is(Kind::number)) return shown(value);
  const std::size_t sign = value.text.starts_with('-') ? 1 : 0;
  return value.text.substr(0, sign) + padded(call, value.text.substr(sign), width, '0');
}

Json format(C call) {
  const std::string& pattern = call[0].string();
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at];
    if ((letter == '{' || letter == '}') && pattern[at + 1] == letter) {
      text += pattern[at++];
    } else if (letter == '{') {
      const std::size_t end = pattern.find('}', at);
      if (end == std::string::npos) call.refuse("has a { that is never closed", "write {{ for a brace");
      append(call, text, format_item(call, pattern.substr(at + 1, end - at - 1)));
      at = end;
    } else {
      text += letter;
    }
  }
  return Json::of_text(std::move(text));
}

Json from_json(C call, const std::string& text) {
  call.budget.spend(text.size(), call.where);
  Notes unheard;
  // Templates write its strings in single quotes, to spare themselves the escapes.
  const bool has_double_quotes = text.find('"') != std::string::npos;
  return parse_json(has_double_quotes ? text : absl::StrReplaceAll(text, {{"'", "\""}}),
                    Location(to_string(call.where), 0), unheard);
}

std::string from_base64(C call) {
  std::string text;
  if (!absl::Base64Unescape(call[0].string(), &text)) call.refuse("cannot decode " + call[0].describe());
  return text;
}

/// A stand-in that differs where the arguments do.
Json hashed(C call) {
  const std::string text = joined(call, call.arguments, "-").text;
  boost::crc_32_type hash;
  hash.process_bytes(text.data(), text.size());
  return unknown(call, fmt::format("hash-{:08x}", hash.checksum()));
}

Json resource_id(C call) {
  const auto type = std::ranges::find_if(call.arguments, [](const Json& each) {
    return !each.text.starts_with('/') && each.text.find('.') < each.text.find('/') &&
           absl::StrContains(each.text, '/');
  });
  if (type == call.arguments.end()) call.refuse("names no resource type");
  const std::vector<std::string> levels = absl::StrSplit(type->text, '/', absl::SkipEmpty());
  std::string id = "/subscriptions/{subscription}/resourceGroups/{resourceGroup}/providers/" + levels[0];
  const std::string names = joined(call, {type + 1, call.arguments.end()}, "/").text;
  std::size_t level = 1;
  for (const auto name : absl::StrSplit(names, '/'))
    id += "/" + (level < levels.size() ? levels[level++] + "/" : "") + std::string(name);
  return Json::of_text(std::move(id));
}

}  // namespace

void check_length(C call, std::size_t size) {
  if (size > limits::text)
    refuse_limit(call.where, "a computed text", limits::text, "characters", "make it shorter");
}

const std::string& searched(C call, const Json& sought) {
  call.budget.spend(call[0].string().size() * (sought.string().size() + 64) / 1024, call.where);
  return call[0].text;
}

Json joined(C call, std::span<const Json> parts, const std::string& joint) {
  Json whole = Json::of_text("");
  for (const Json& part : parts) {
    if (&part != parts.data()) append(call, whole.text, joint);
    append(call, whole.text, part.is(Kind::unknown) ? part.text : shown(part));
    if (part.is(Kind::unknown)) whole.kind = Kind::unknown, whole.problem = part.problem;
  }
  return whole;
}

Functions text_functions() {
  using enum Takes;
  constexpr auto text = Json::of_text;
  constexpr auto truth = Json::of_truth;
  return {
      {"base64", {values, [](C c) { return text(absl::Base64Escape(c[0].string())); }}},
      {"base64tojson", {values, [](C c) { return from_json(c, from_base64(c)); }}},
      {"base64tostring", {values, [](C c) { return text(from_base64(c)); }}},
      {"endswith",
       {values, [](C c) { return truth(absl::EndsWithIgnoreCase(c[0].string(), c[1].string())); }}},
      {"extensionresourceid", {texts, resource_id}},
      {"float", {values, [](C c) { return from_json(c, c[0].string()); }}},
      {"format", {texts, format}},
      {"guid", {any, hashed}},
      {"join", {values, [](C c) { return joined(c, c[0].items(), c[1].string()); }}},
      {"json", {values, [](C c) { return from_json(c, c[0].string()); }}},
      {"padleft",
       {texts,
        [](C c) {
          return text(padded(c, c[0].string(), c[1].integer(), c.size() > 2 ? c[2].string()[0] : ' '));
        }}},
      {"replace", {texts, replace}},
      {"resourceid", {texts, resource_id}},
      {"split", {values, split}},
      {"startswith",
       {values, [](C c) { return truth(absl::StartsWithIgnoreCase(c[0].string(), c[1].string())); }}},
      {"string", {texts, [](C c) { return text(shown(c[0])); }}},
      {"subscriptionresourceid", {texts, resource_id}},
      {"substring", {texts, substring}},
      {"tolower", {texts, [](C c) { return text(folded(c[0].string())); }}},
      {"toupper", {texts, [](C c) { return text(absl::AsciiStrToUpper(c[0].string())); }}},
      {"trim", {texts, [](C c) { return text(std::string(absl::StripAsciiWhitespace(c[0].string()))); }}},
      {"uniquestring", {any, hashed}},
  };
}

}  // namespace brokersim::importing
