// The two languages of imported files: JSON, and the expressions in a template's strings.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/json.hpp>
#include <tao/pegtl/contrib/unescape.hpp>

#include "models/base/text.hpp"
#include "sim/import/arm/expression.hpp"
#include "sim/import/json.hpp"
#include "sim/import/limits.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {
namespace {

namespace peg = tao::pegtl;
using peg::at, peg::not_at, peg::one, peg::opt, peg::plus, peg::seq, peg::sor, peg::star, peg::until;

/// On a match, calls a method of the builder with the matched input and `arguments`.
template <class Rule, auto method, auto... arguments>
struct On : seq<Rule> {};

template <class Rule>
struct Build : peg::nothing<Rule> {};

template <class Rule, auto method, auto... arguments>
struct Build<On<Rule, method, arguments...>> {
  static void apply(const auto& match, auto& builder) {
    builder.line = static_cast<int>(match.iterator().line);
    (builder.*method)(match.string_view(), arguments...);
  }
};

/// A failure of syntax: what was `wanted` in place of the `rest` of the input.
struct Stuck {
  std::string_view wanted;
  std::string_view rest;
  int line = 0;

  [[nodiscard]] std::string cause() const {
    const std::string_view next = rest.substr(0, std::min<std::size_t>(30, rest.find_first_of("\r\n", 1)));
    return fmt::format("expected {}, not {}", wanted, rest.empty() ? "the end" : loading::quote(next));
  }
};

template <const std::string_view& wanted>
struct Missing : peg::failure {
  static bool match(auto& input) {
    throw Stuck{wanted, {input.current(), input.size()}, static_cast<int>(input.line())};
  }
};

template <class Rule, const std::string_view& wanted>
using Expect = sor<Rule, Missing<wanted>>;

constexpr std::string_view a_value = "a value";
constexpr std::string_view the_end = "nothing more";
constexpr std::string_view a_closed_text = "text that ends in a quote";

namespace json {

class Builder {
 public:
  int line = 0;
  std::string text;  ///< of the string being read

  Builder(Location start, Notes& notes) : start_(std::move(start)), notes_(notes) {}

  [[nodiscard]] Location here() const {
    Location where = start_;
    if (where.line > 0) where.line = line;
    return where;
  }

  void append(std::string_view letters) { text += letters; }
  void escape(std::string_view letter) {
    text += "\"\\/\b\f\n\r\t"[std::string_view(R"("\/bfnrt)").find(letter)];
  }
  void key(std::string_view /*match*/) { key_ = std::exchange(text, {}); }
  void string(std::string_view /*match*/) { add(start(Json::Kind::text, std::exchange(text, {}))); }
  void word(std::string_view match, Json::Kind kind) {
    add(start(kind, kind == Json::Kind::null ? "" : folded(match)));
  }

  void open(std::string_view /*match*/, Json::Kind kind) {
    if (open_.size() == limits::nesting)
      refuse_limit(here(), "the nesting", limits::nesting, "levels",
                   "look for brackets that are never closed");
    open_.emplace_back(start(kind, ""), values_.size());
  }

  void close(std::string_view /*match*/) {
    auto [whole, first] = std::move(open_.back());
    open_.pop_back();
    const std::span parts = std::span(values_).subspan(first);
    std::vector<Json> items(std::move_iterator(parts.begin()), std::move_iterator(parts.end()));
    whole.parts = (whole.is(Json::Kind::array) ? Json::of_array : Json::of_object)(std::move(items)).parts;
    if (whole.is(Json::Kind::object) && whole.members().size() < parts.size())
      notes_.add(whole.where, "a key of this object is repeated, and its last value is used");
    values_.resize(first);
    add(std::move(whole));
  }

  Json take() { return std::move(values_.back()); }

 private:
  Json start(Json::Kind kind, std::string value) {
    if (++count_ > limits::values) refuse_limit(here(), "the file", limits::values, "values", "split it");
    return {kind, std::move(value), here(), std::exchange(key_, {})};
  }

  void add(Json value) { values_.push_back(std::move(value)); }

  Location start_;
  Notes& notes_;
  std::string key_;
  std::vector<Json> values_;                        ///< of every open array and object
  std::vector<std::pair<Json, std::size_t>> open_;  ///< each with the place of its first value
  std::size_t count_ = 0;
};

constexpr std::string_view a_closed_comment = "a comment that ends in */";
constexpr std::string_view an_escape = R"(an escape such as \\ or \" after the backslash)";
constexpr std::string_view a_key = "a key in double quotes, or }";
constexpr std::string_view a_colon = "a colon";
constexpr std::string_view more_items = "a comma or ]";
constexpr std::string_view more_members = "a comma or }";

using BlockComment = seq<peg::string<'/', '*'>, until<peg::string<'*', '/'>>>;
struct Blank : star<sor<peg::space, seq<peg::two<'/'>, star<peg::not_one<'\r', '\n'>>>,
                        seq<at<peg::string<'/', '*'>>, Expect<BlockComment, a_closed_comment>>,
                        peg::utf8::one<0xFEFF, 0xA0>>> {};

struct Unicode : seq<peg::json::unicode> {};
struct Letters
    : sor<On<plus<peg::not_one<'"', '\\'>>, &Builder::append>,
          seq<one<'\\'>, Expect<sor<On<peg::json::escaped_char, &Builder::escape>, Unicode>, an_escape>>> {};
struct String : seq<at<one<'"'>>, Expect<seq<one<'"'>, star<Letters>, one<'"'>>, a_closed_text>> {};

/// The items of an array or object; a comma may follow the last.
template <char opener, Json::Kind kind, class Item, char closer, const std::string_view& more>
using Bracketed = seq<
    On<one<opener>, &Builder::open, kind>, Blank,
    until<On<one<closer>, &Builder::close>, Item, Expect<sor<seq<one<','>, Blank>, at<one<closer>>>, more>>>;

struct Value;
struct Member
    : seq<Expect<On<String, &Builder::key>, a_key>, Blank, Expect<one<':'>, a_colon>, Blank, Value> {};
struct Bare
    : sor<On<String, &Builder::string>, Bracketed<'{', Json::Kind::object, Member, '}', more_members>,
          Bracketed<'[', Json::Kind::array, Value, ']', more_items>,
          On<peg::json::number, &Builder::word, Json::Kind::number>,
          On<sor<TAO_PEGTL_ISTRING("true"), TAO_PEGTL_ISTRING("false")>, &Builder::word, Json::Kind::boolean>,
          On<TAO_PEGTL_ISTRING("null"), &Builder::word, Json::Kind::null>> {};
struct Value : seq<Expect<Bare, a_value>, Blank> {};
struct Text : seq<Blank, Value, Expect<peg::eof, the_end>> {};

}  // namespace json

template <>
struct Build<json::Unicode> {
  static void apply(const auto& match, json::Builder& builder) {
    peg::unescape::unescape_j::apply(match, builder.text);
  }
};

namespace arm {

class Builder {
 public:
  int line = 0;

  explicit Builder(const Location& where) : where_(where) {}

  void number(std::string_view match) { add({Expression::Form::number, std::string(match)}); }
  void name(std::string_view match) { add({Expression::Form::text, std::string(match)}); }
  void text(std::string_view match) {
    name(absl::StrReplaceAll({match.data() + 1, match.size() - 2}, {{"''", "'"}}));
  }

  void open(std::string_view match, Expression::Form form) {
    // Each level of the text opens an access and a call.
    if (open_.size() > 2 * limits::expression_depth) {
      refuse_limit(where_, "the depth of the expression", limits::expression_depth, "levels",
                   "move parts of it into variables");
    }
    open_.push_back({form, folded(match)});
  }

  void close(std::string_view /*match*/) {
    Expression last = std::move(open_.back());
    open_.pop_back();
    const bool is_bare = last.form == Expression::Form::access && last.operands.size() == 1;
    add(std::move(is_bare ? last.operands.front() : last));
  }

  Expression take() { return std::move(open_.front().operands.front()); }

 private:
  void add(Expression operand) { open_.back().operands.push_back(std::move(operand)); }

  const Location& where_;
  std::vector<Expression> open_{1};
};

constexpr std::string_view an_opening = "( after a function's name";
constexpr std::string_view more_arguments = "a comma or )";
constexpr std::string_view a_name = "a property's name";
constexpr std::string_view a_bracket = "]";

struct Blank : star<peg::space> {};
template <char letter>
using Mark = seq<one<letter>, Blank>;

struct Name : plus<sor<peg::identifier_other, one<'$'>>> {};
struct Number : seq<opt<one<'-'>>, plus<peg::digit>, opt<one<'.'>, plus<peg::digit>>> {};
struct Quoted : seq<one<'\''>, star<sor<peg::two<'\''>, peg::not_one<'\''>>>, one<'\''>> {};

struct Value;
struct Call : seq<On<peg::list<Name, one<'.'>>, &Builder::open, Expression::Form::call>, Blank,
                  Expect<Mark<'('>, an_opening>, sor<at<one<')'>>, peg::list<Value, Mark<','>>>,
                  Expect<On<one<')'>, &Builder::close>, more_arguments>> {};
struct Primary : sor<On<Number, &Builder::number>,
                     seq<at<one<'\''>>, Expect<On<Quoted, &Builder::text>, a_closed_text>>, Call> {};
struct Access : sor<seq<Mark<'.'>, Expect<On<Name, &Builder::name>, a_name>, Blank>,
                    seq<Mark<'['>, Value, Expect<Mark<']'>, a_bracket>>> {};
struct Value : seq<On<peg::success, &Builder::open, Expression::Form::access>, Expect<Primary, a_value>,
                   Blank, star<Access>, On<peg::success, &Builder::close>> {};
struct Text : seq<Blank, Value, Expect<peg::eof, the_end>> {};

}  // namespace arm
}  // namespace

Json parse_json(std::string_view text, const Location& start, Notes& notes) {
  json::Builder builder(start, notes);
  peg::memory_input input(text.data(), text.size(), "");
  try {
    peg::parse<json::Text, Build>(input, builder);
  } catch (const Stuck& stuck) {
    builder.line = stuck.line;
    throw BadInput(builder.here(), "not valid JSON: " + stuck.cause(),
                   "look for a missing comma, bracket or straight double quote, here or just before");
  } catch (const peg::parse_error&) {
    throw BadInput(builder.here(), R"(not valid JSON: a \u escape is half of a surrogate pair)",
                   "write the character itself");
  }
  return builder.take();
}

Expression parse_expression(std::string_view text, const Location& where) {
  if (text.size() > limits::text)
    refuse_limit(where, "the expression", limits::text, "characters", "move parts of it into variables");
  arm::Builder builder(where);
  peg::memory_input input(text.data(), text.size(), "");
  try {
    peg::parse<arm::Text, Build>(input, builder);
  } catch (const Stuck& stuck) {
    throw BadInput(where, "not a valid expression: " + stuck.cause(),
                   "correct it, or start it with [[ if it is plain text");
  }
  return builder.take();
}

}  // namespace brokersim::importing
