#include "sim/scenario/document.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "sim/scenario/distributions.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/scenario/yaml.hpp"

namespace brokersim::loading {
namespace {

namespace fs = std::filesystem;

void lay_over(Node& base, Node over) {
  if (base.is_map() && over.is_null()) return;
  if (!base.is_map() || !merges(over.key, over)) {
    base = std::move(over);
    return;
  }
  base.stand_at(over);
  std::unordered_map<std::string, std::size_t> places;
  for (const Node& child : base.children) places.emplace(child.key, places.size());
  for (Node& child : over.children) {
    if (const auto place = places.find(child.key); place != places.end()) {
      lay_over(base.children[place->second], std::move(child));
    } else {
      base.children.push_back(std::move(child));
    }
  }
}

class Includer {
 public:
  explicit Includer(std::vector<Problem>& problems) : parser_(problems) {}

  Node read(const fs::path& path, const std::optional<std::string>& text, const Location& named_at) {
    std::error_code ignored;  // opening the file reports the cause
    const fs::path identity = fs::weakly_canonical(path, ignored);
    if (std::ranges::find(chain_, identity) != chain_.end()) {
      throw BadInput(named_at, quote(path.string()) + " includes itself through this line",
                     "break the cycle");
    }
    if (!seen_.insert(identity).second) return {};
    if (seen_.size() > limits::files) {
      throw BadInput(named_at, fmt::format("more files are included than the limit of {}", limits::files),
                     "join some of them");
    }
    if (text) count_bytes(text->size(), named_at);
    Node root = parser_.parse(text ? *text : contents(path, named_at), Location(path.string(), 1));
    if (root.is_null()) root.kind = Node::Kind::map;
    if (!root.is_map()) {
      refuse(root, "a scenario is a map of keys, not " + root.describe(),
             "start with a key such as `queues:`");
    }
    chain_.push_back(identity);
    Node merged = read_includes(root.take("include"));
    chain_.pop_back();
    lay_over(merged, std::move(root));
    return merged;
  }

 private:
  Node read_includes(Node includes) {
    if (!includes.is_list() && !includes.is_null()) includes.wrap(Node::Kind::list);
    Node merged;
    for (const Node& file : includes.children) {
      if (!file.is_scalar())
        refuse(file, "include lists files, not " + file.describe(), "write [topology.yaml]");
      lay_over(merged, read(named_path(file), std::nullopt, file.where));
    }
    return merged;
  }

  std::string contents(const fs::path& path, const Location& named_at) {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    std::array<char, 16384> block;
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
      count_bytes(static_cast<std::size_t>(file.gcount()), named_at);
      text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (!file.eof()) {
      const std::string cause = std::generic_category().message(errno);
      throw BadInput(named_at, "cannot read '" + path.string() + "': " + cause,
                     "give the path of a YAML file");
    }
    return text;
  }

  void count_bytes(std::size_t bytes, const Location& where) {
    bytes_ += bytes;
    if (bytes_ <= limits::megabytes << 20U) return;
    throw BadInput(where, fmt::format("the scenario is larger than the limit of {} MB", limits::megabytes),
                   "repeat items with `for`, and keep recorded messages in a trace");
  }

  YamlParser parser_;
  std::vector<fs::path> chain_;
  std::set<fs::path> seen_;
  std::size_t bytes_ = 0;
};

}  // namespace

Node read_document(const fs::path& path, const std::optional<std::string>& text,
                   std::vector<Problem>& problems) {
  return Includer(problems).read(path, text, Location(path.string(), 0));
}

bool merges(std::string_view key, const Node& over) {
  return over.is_map() && !is_distribution(over) && key != "for" && key != "rights" && key != "correlation";
}

fs::path named_path(const Node& node) {
  return node.where.line > 0 ? fs::path(*node.where.file).parent_path() / node.text : fs::path(node.text);
}

}  // namespace brokersim::loading
