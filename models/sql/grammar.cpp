#include "models/sql/grammar.hpp"

#include <tao/pegtl.hpp>

// SQL-1, with one change: parentheses hold a condition or a value alike, and the builder checks which is
// needed. So no rule backtracks over more than a word, and none is undone after it has told the builder.
namespace brokersim::sql {
namespace {

namespace peg = tao::pegtl;
using peg::at, peg::not_at, peg::one, peg::opt, peg::seq, peg::sor, peg::star;

/// On a match, calls a method of the builder with the matched text and `arguments`.
template <class Rule, auto method, auto... arguments>
struct Tell : seq<Rule> {};

template <class Rule>
struct Teller : peg::nothing<Rule> {};

template <class Rule, auto method, auto... arguments>
struct Teller<Tell<Rule, method, arguments...>> {
  static void apply(const auto& input, Builder& builder) {
    (builder.*method)(input.string_view(), arguments...);
  }
};

struct Wanted {
  std::string_view what;
  std::string_view remedy;
};

constexpr Wanted a_value{"a value",
                         "write a number, a 'string' or a property; a name that is a keyword or does not "
                         "start with a letter goes in [brackets]"};
constexpr Wanted a_name{"the name of a property",
                        "a name that is a keyword or does not start with a letter goes in [brackets]"};
constexpr Wanted a_parameter{"the name of a parameter", "write it like @limit"};
constexpr Wanted an_opening{"(", "write it like EXISTS(color) or color IN ('red', 'blue')"};
constexpr Wanted a_closing{")", "close each parenthesis, and put an operator between two values"};
constexpr Wanted a_delimiter{"a closing quote or bracket",
                             "close the string or name; inside it, write its delimiter twice"};
constexpr Wanted a_number_end{"the end of the number",
                              "numbers have no units; a name that starts with a digit goes in [brackets]"};
constexpr Wanted a_null{"NULL", "write IS NULL or IS NOT NULL, or compare with ="};
constexpr Wanted in_or_like{"IN or LIKE", "put any other NOT before its condition, or write IS NOT NULL"};
constexpr Wanted a_comparison{"a comparison", "use =, <>, !=, <, <=, > or >="};
constexpr Wanted an_equals{"=", "write it like SET color = 'red'"};
constexpr Wanted a_step{"SET or REMOVE", "write it like SET a = 1; REMOVE b, with no comma between steps"};
constexpr Wanted an_end{
    "an operator or the end",
    "join conditions with AND or OR, and put a name that has spaces or symbols in [brackets]"};

template <const Wanted& wanted>
struct Missing : peg::success {
  template <peg::apply_mode, peg::rewind_mode, template <class...> class, template <class...> class>
  [[noreturn]] static bool match(auto& input, Builder& builder) {
    builder.expected(input.current(), wanted.what, wanted.remedy);
  }
};

template <class Rule, const Wanted& wanted>
struct Need : sor<Rule, Missing<wanted>> {};

/// Every recursion of the grammar passes through here.
template <class Rule>
struct Nested : seq<Rule> {
  template <peg::apply_mode apply, peg::rewind_mode rewind, template <class...> class Action,
            template <class...> class Control>
  static bool match(auto& input, Builder& builder) {
    builder.descend(input.current());
    const bool matched =
        Control<Need<Rule, a_value>>::template match<apply, rewind, Action, Control>(input, builder);
    builder.ascend();
    return matched;
  }
};

// Words

struct Blank : star<peg::space> {};
template <class... Rules>
struct Token : seq<Rules..., Blank> {};
template <char... letters>
struct Symbol : Token<peg::string<letters...>> {};

// The builder checks characters beyond ASCII.
struct Letter : sor<peg::alpha, peg::not_range<'\0', '\x7F'>> {};
struct WordPart : sor<Letter, peg::digit, one<'_'>> {};
struct Word : seq<Letter, star<WordPart>> {};
template <class Spelling>
struct Key : Token<Spelling, not_at<WordPart>> {};

struct And : Key<TAO_PEGTL_ISTRING("and")> {};
struct Escape : Key<TAO_PEGTL_ISTRING("escape")> {};
struct Exists : Key<TAO_PEGTL_ISTRING("exists")> {};
struct False : Key<TAO_PEGTL_ISTRING("false")> {};
struct In : Key<TAO_PEGTL_ISTRING("in")> {};
struct Is : Key<TAO_PEGTL_ISTRING("is")> {};
struct Like : Key<TAO_PEGTL_ISTRING("like")> {};
struct Not : Key<TAO_PEGTL_ISTRING("not")> {};
struct NullWord : Key<TAO_PEGTL_ISTRING("null")> {};
struct Or : Key<TAO_PEGTL_ISTRING("or")> {};
struct Remove : Key<TAO_PEGTL_ISTRING("remove")> {};
struct Set : Key<TAO_PEGTL_ISTRING("set")> {};
struct True : Key<TAO_PEGTL_ISTRING("true")> {};
struct Keyword : sor<And, Escape, Exists, False, In, Is, Like, Not, NullWord, Or, Remove, Set, True> {};
struct PlainName : seq<not_at<Keyword>, Word> {};

struct Open : Need<Symbol<'('>, an_opening> {};
struct Close : Need<Symbol<')'>, a_closing> {};

// Values

template <char open, char close>
struct Delimited
    : seq<one<open>, star<sor<peg::two<close>, peg::not_one<close>>>, Need<one<close>, a_delimiter>> {};

struct Digits : peg::plus<peg::digit> {};
struct Mantissa : sor<seq<Digits, opt<one<'.'>, opt<Digits>>>, seq<one<'.'>, Digits>> {};
struct Exponent : seq<one<'e', 'E'>, opt<one<'+', '-'>>, Digits> {};
// The minus belongs to the number, or the lowest integer could not be written.
struct Number : seq<opt<one<'-'>>, Mantissa, opt<Exponent>, Need<not_at<WordPart>, a_number_end>> {};

struct Literal : Token<sor<Tell<Number, &Builder::number>, Tell<Delimited<'\'', '\''>, &Builder::string>,
                           Tell<True, &Builder::boolean, true>, Tell<False, &Builder::boolean, false>,
                           Tell<NullWord, &Builder::null>,
                           Tell<seq<one<'@'>, Need<Word, a_parameter>>, &Builder::parameter>>> {};

struct Name : Token<Tell<sor<Delimited<'[', ']'>, Delimited<'"', '"'>, PlainName>, &Builder::property>> {};
struct ScopeName : seq<at<Token<PlainName>, one<'.'>>, Token<Tell<Word, &Builder::scope>>, Symbol<'.'>> {};
struct Prop : sor<seq<ScopeName, Need<Name, a_name>>, Name> {};

struct Disjunction;
struct Sum;
struct Operand : Need<Sum, a_value> {};

struct NewId : seq<Key<TAO_PEGTL_ISTRING("newid")>, Open, Close> {};
struct Lookup
    : seq<sor<Key<TAO_PEGTL_ISTRING("property")>, Key<TAO_PEGTL_ISTRING("p")>>, Open, Nested<Sum>, Close> {};
struct Call : seq<at<Token<PlainName>, one<'('>>,
                  sor<Tell<NewId, &Builder::new_id>, Tell<Lookup, &Builder::computed_property>,
                      Tell<Word, &Builder::unknown_function>>> {};

using Group = Tell<seq<Symbol<'('>, Nested<Disjunction>, Close>, &Builder::group>;

struct Signed;
template <char symbol, Op op>
using Sign = Tell<seq<Symbol<symbol>, Nested<Signed>>, &Builder::wrap, op>;
struct Signed : sor<Literal, Sign<'+', Op::plus>, Sign<'-', Op::minus>, Group, Call, Prop> {};

template <class Item, class Joint, Op op>
struct Chain : seq<Item, star<Tell<seq<Joint, Need<Item, a_value>>, &Builder::chain, op>>> {};

struct Product : Chain<Signed, Token<one<'*', '/', '%'>>, Op::arithmetic> {};
struct Sum : Chain<Product, Token<one<'+', '-'>>, Op::arithmetic> {};

// Conditions

template <Relation relation, char... letters>
using Compared = Tell<seq<Symbol<letters...>, Operand>, &Builder::comparison, relation>;
struct Comparison : sor<seq<at<sor<peg::two<'='>, Key<TAO_PEGTL_ISTRING("between")>>>, Missing<a_comparison>>,
                        Compared<Relation::equal, '='>, Compared<Relation::unequal, '<', '>'>,
                        Compared<Relation::unequal, '!', '='>, Compared<Relation::at_most, '<', '='>,
                        Compared<Relation::less, '<'>, Compared<Relation::at_least, '>', '='>,
                        Compared<Relation::greater, '>'>> {};

template <class Rule, Op op>
using Wrap = Tell<Rule, &Builder::wrap, op>;
using Appended = Tell<Operand, &Builder::append>;

struct InList : seq<Wrap<In, Op::in>, Open, peg::list<Appended, Symbol<','>>, Close> {};
using LikePattern = Tell<seq<Wrap<Like, Op::like>, Appended, opt<Escape, Appended>>, &Builder::like>;
struct Membership : sor<InList, LikePattern> {};
using IsNull = Wrap<Need<NullWord, a_null>, Op::is_null>;

struct Predicate : sor<Comparison, Membership, Wrap<seq<Not, Need<Membership, in_or_like>>, Op::negation>,
                       seq<Is, sor<Wrap<seq<Not, IsNull>, Op::negation>, IsNull>>> {};
struct Test : sor<Wrap<seq<Exists, Open, Need<Prop, a_name>, Close>, Op::exists>, seq<Sum, opt<Predicate>>> {
};
struct Negation : sor<Wrap<seq<Not, Nested<Negation>>, Op::negation>, Test> {};
struct Conjunction : Chain<Negation, And, Op::all> {};
struct Disjunction : Chain<Conjunction, Or, Op::any> {};

// Whole texts

struct SetStep : seq<Wrap<seq<Set, Need<Prop, a_name>>, Op::set>, Need<Symbol<'='>, an_equals>, Appended> {};
using RemoveStep = Wrap<seq<Remove, Need<Prop, a_name>>, Op::remove>;
struct Step : seq<Need<Tell<sor<SetStep, RemoveStep>, &Builder::step>, a_step>, opt<Symbol<';'>>> {};

struct ActionText : seq<Blank, Step, peg::until<peg::eof, Step>> {};
struct ExpressionText : seq<Blank, Need<Disjunction, a_value>, Need<peg::eof, an_end>> {};

}  // namespace

void parse(std::string_view text, Form form, Builder& builder) {
  peg::memory_input<peg::tracking_mode::lazy> input(text.data(), text.size(), "");
  if (form == Form::action) {
    peg::parse<ActionText, Teller>(input, builder);
  } else {
    peg::parse<ExpressionText, Teller>(input, builder);
  }
  builder.finish(form);
}

}  // namespace brokersim::sql
