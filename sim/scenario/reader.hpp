#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "sim/scenario/node.hpp"
#include "sim/scenario/scenario.hpp"

namespace brokersim::loading {

using Names = std::vector<std::string_view>;

/// The state of one load: the scenario so far, which later keys refer to, and the problems found.
class Reader {
 public:
  Scenario scenario;
  std::vector<const Node*> entity_nodes;             ///< beside `scenario.entities`
  std::map<std::string, std::size_t> entity_places;  ///< by folded path
  std::size_t declared_entities = 0;                 ///< until the load ends, the later entities follow these
  std::vector<std::string> host_names;
  std::set<std::string, std::less<>> family_names;
  Vocabulary vocabulary;
  bool has_bundles = false;
  std::vector<const Node*> waits;  ///< each `wait_for`, to be checked once every send is known

  /// Keys that a param, a variant or `--set` decides somewhere. What they leave idle is not an error.
  std::set<std::string, std::less<>> varied;
  /// The scenario is known to be good, and is read again to write every default into its nodes.
  bool completing = false;
  /// While completing: what to write for a trace or a platform file, given its whole path.
  std::function<std::string(const std::string&)> name_file;

  /// Of the copies that a `for` or an alias makes of a node, only the first is heard.
  void report(const Node& node, std::string cause, std::string remedy);
  void report(Problem problem) { problems_.push_back(std::move(problem)); }
  /// False if a report on this node would go unheard, so that no time goes into a remedy.
  [[nodiscard]] bool wants_remedy(const Node& node) const;
  /// Reports a name that is not among `known`.
  void report_unknown(const Node& node, std::string cause, std::string_view name,
                      const std::function<std::vector<std::string>()>& known);
  /// The key that an unknown one is a slip for, if any. It is worked out once for all copies.
  std::string_view meant_key(const Node& node, const Names& keys);

  /// Runs `read` unless the node is bad. If that throws BadInput, it is reported and the node becomes bad.
  void attempt(Node& node, const std::function<void()>& read);

  void note_failure(std::string_view key) { failed_.emplace(key); }
  /// Whether a key of one of these names could not be read. Whatever rests on it is left unsaid.
  [[nodiscard]] bool failed(const Names& keys) const;
  [[nodiscard]] bool varies(const Names& keys) const;

  /// Throws every problem, sorted by file and line.
  void throw_problems();

 private:
  using Origin = std::tuple<std::string, int, int, bool>;
  static Origin origin(const Node& node);

  std::vector<Problem> problems_;
  std::map<Origin, const Node*> first_copies_;
  std::map<Origin, std::string_view> meant_keys_;
  std::set<std::string, std::less<>> failed_;
};

}  // namespace brokersim::loading
