#include "sim/scenario/yaml.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <boost/locale/utf.hpp>
#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "sim/files/line_reader.hpp"
#include "sim/scenario/limits.hpp"

namespace brokersim::loading {
namespace {

using Kind = Node::Kind;

Location line_of(Location start, const YAML::Mark& mark) {
  if (start.line > 0) start.line = std::max(mark.line, 0) + 1;
  return start;
}

[[noreturn]] void refuse_nesting(const Location& where) {
  throw BadInput(where, fmt::format("values nest deeper than the limit of {} levels", limits::nesting),
                 "look for brackets that are never closed");
}

/// yaml-cpp scans a whole run of open brackets before its first event, so a huge one is caught beforehand.
void check_brackets(const std::string& text, Location where) {
  std::size_t open = 0;
  for (const char letter : text) {
    if (letter == '\n' && where.line > 0) ++where.line;
    if ((letter == ']' || letter == '}') && open > 0) --open;
    if ((letter == '[' || letter == '{') && ++open > 1000 * limits::nesting) refuse_nesting(where);
  }
}

/// Names the culprit where it is a character that cannot be seen.
std::string syntax_remedy(std::string_view text) {
  const auto holds = [&](std::string_view part) { return text.find(part) != text.npos; };
  if (holds("\n\t") || holds(" \t")) return "the file has tabs; indent with spaces";
  if (holds("\u00A0")) return "the file has no-break spaces; replace them with plain ones";
  return "check the indentation, close each bracket and quote, and put in quotes any text that starts with "
         "`*` "
         "or holds `: `, `{` or `,`";
}

/// YAML tells it, and UTF-32, by the first two bytes.
bool is_utf16(std::string_view text) {
  const std::string_view start = text.substr(0, 2);
  return start == "\xFF\xFE" || start == "\xFE\xFF" || start.find('\0') != start.npos;
}

/// yaml-cpp gives the escapes `\_` and `\N` as one byte of Latin-1, and its messages quote part of a
/// character.
std::string mended(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string whole;
  for (auto at = text.begin(); at != text.end();) {
    const auto start = at;
    if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) {
      whole.append(start, at);
    } else {
      whole += *start == '\xA0' ? "\u00A0" : *start == '\x85' ? "\u0085" : "\uFFFD";
      at = start + 1;
    }
  }
  return whole;
}

/// The text as yaml-cpp needs it. It does not end a line at a lone CR, takes any bytes for UTF-8, and lets an
/// unclosed quote swallow the rest of a file that ends in a line break.
std::string tidied(const std::string& written, Location where) {
  if (is_utf16(written)) return written;  // which it decodes
  std::string text = absl::StrReplaceAll(written, {{"\r\n", "\n"}, {"\r", "\n"}});
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (line.find('\0') != line.npos)
      throw BadInput(where, "this line has a zero byte, so the file may be damaged", "remove it");
    if (!is_utf8({line.data(), line.size()}))
      throw BadInput(where, "this is not UTF-8 text: it may be Windows-1252", "save the file as UTF-8");
    if (where.line > 0) ++where.line;
  }
  text.resize(text.find_last_not_of(" \t\n") + 1);
  return text;
}

std::size_t total_weight(const Node& node) {
  std::size_t weight = node.weight();
  for (const Node& child : node.children) weight += total_weight(child);
  return weight;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(Location start, std::vector<Problem>& problems, std::size_t& aliased)
      : start_(std::move(start)), problems_(problems), aliased_(aliased), root_{.where = start_} {}

  Node take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a stray comma, yaml-cpp reports empty documents without end.
    if (mark.pos == document_start_) {
      throw BadInput(line_of(start_, mark), "not valid YAML: stray text", "remove it, or put it in quotes");
    }
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(make(Kind::null, mark), anchor); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    const Node here = make(Kind::null, mark);
    if (found == anchors_.end()) {
      refuse(here, "an alias is inside the value that it names", "move it out of its anchor");
    }
    Node node = copy(found->second, here);
    node.stand_at(here);
    add(std::move(node), YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = make(Kind::scalar, mark, tag);
    node.text = is_utf8(value) ? value : mended(value);
    node.quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(make(Kind::list, mark, tag), anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(make(Kind::map, mark, tag), anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  ///< that awaits its value
  };

  Node make(Kind kind, const YAML::Mark& mark, const std::string& tag = {}) {
    Node node{.kind = kind, .column = mark.column, .where = line_of(start_, mark)};
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      refuse(node, "the YAML tag " + quote(tag) + " means nothing here",
             "remove it, or put the value in quotes");
    }
    return node;
  }

  Node copy(const Node& node, const Node& blamed) {
    aliased_ += total_weight(node);
    if (aliased_ > limits::aliased_values) {
      refuse(blamed,
             fmt::format("anchors and aliases copy more than the limit of {} values", limits::aliased_values),
             "repeat items with `for` instead");
    }
    return node;
  }

  void open(Node node, YAML::anchor_t anchor) {
    if (open_.size() == limits::nesting) refuse_nesting(node.where);
    open_.push_back({std::move(node), anchor, std::nullopt});
  }

  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    if (last.node.is_map()) {
      drop_repeats(last.node);
      merge_keys(last.node);
    }
    add(std::move(last.node), last.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = copy(node, node);
    if (open_.empty()) {
      if (node.is_null()) return;
      if (!root_.is_null())
        refuse(node, "a second YAML document starts here", "remove the `---`, or use two files");
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.is_map() && !parent.key) {
      if (!node.is_scalar()) refuse(node, "a key must be text, not " + node.describe(), "put it in quotes");
      node.key = std::move(node.text);
      node.quoted_key = node.quoted;
      parent.key = std::move(node);
      return;
    }
    if (parent.key) node.stand_at(*parent.key);
    parent.key.reset();
    parent.node.children.push_back(std::move(node));
  }

  static bool is_merge(const Node& child) { return child.key == "<<" && !child.quoted_key; }

  void drop_repeats(Node& map) {
    if (map.children.size() < 2) return;
    std::unordered_map<std::string, int> lines;
    std::erase_if(map.children, [&](const Node& child) {
      const auto [first, fresh] = lines.emplace(child.key, child.where.line);
      if (fresh) return false;
      problems_.push_back({child.where, "the key " + quote(child.key) + " is repeated",
                           is_merge(child)
                               ? "write `<<: [*first, *second]`"
                               : fmt::format("keep this one or the one on line {}", first->second)});
      return true;
    });
  }

  /// The map's own keys win, then those of the earlier source.
  static void merge_keys(Node& map) {
    if (std::ranges::none_of(map.children, is_merge)) return;
    std::unordered_set<std::string> taken;
    for (const Node& child : map.children) taken.insert(child.key);
    std::vector<Node> merged;
    for (Node& child : map.children) {
      if (!is_merge(child)) {
        merged.push_back(std::move(child));
        continue;
      }
      if (!child.is_list()) child.wrap(Kind::list);
      for (Node& source : child.children) {
        if (!source.is_map())
          refuse(source, "`<<` merges maps, not " + source.describe(), "write `<<: *anchor`");
        for (Node& entry : source.children) {
          if (taken.insert(entry.key).second) merged.push_back(std::move(entry));
        }
      }
    }
    map.children = std::move(merged);
  }

  Location start_;
  std::vector<Problem>& problems_;
  std::size_t& aliased_;
  Node root_;
  int document_start_ = -1;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
};

void emit_text(YAML::Emitter& out, const std::string& text, bool quoted) {
  if (quoted) out << YAML::DoubleQuoted;
  out << text;
}

void emit(YAML::Emitter& out, const Node& node) {
  if (node.is_scalar()) return emit_text(out, node.text, node.quoted);
  if (node.is_null()) {
    out << YAML::Null;
    return;
  }
  if (node.children.empty()) out << YAML::Flow;
  out << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
  for (const Node& child : node.children) {
    if (node.is_map()) emit_text(out, child.key, child.quoted_key);
    emit(out, child);
  }
  out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
}

std::string emitted(const Node& node, YAML::EMITTER_MANIP style) {
  YAML::Emitter out;
  out << style;
  emit(out, node);
  return out.c_str();
}

}  // namespace

Node YamlParser::parse(const std::string& written, const Location& start) {
  const std::string text = tidied(written, start);
  check_brackets(text, start);
  std::istringstream stream(text);
  TreeBuilder builder(start, problems_, aliased_);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw BadInput(line_of(start, error.mark), "not valid YAML: " + mended(error.msg), syntax_remedy(text));
  }
  return builder.take_root();
}

std::string to_yaml(const Node& node) { return emitted(node, YAML::Block) + "\n"; }
std::string to_one_line(const Node& node) { return emitted(node, YAML::Flow); }

}  // namespace brokersim::loading
