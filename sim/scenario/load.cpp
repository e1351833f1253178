#include "sim/scenario/load.hpp"

#include <algorithm>
#include <deque>

#include <absl/strings/ascii.h>

#include "sim/scenario/document.hpp"
#include "sim/scenario/expand.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/yaml.hpp"

namespace brokersim {

using loading::Node;
using loading::Reader;

namespace {

/// Runs `work`. A problem that ends it is thrown together with those that came before.
void reporting_to(Reader& reader, const std::function<void()>& work) {
  try {
    work();
  } catch (const BadInput& error) {
    for (const Problem& problem : error.problems()) reader.report(problem);
    reader.throw_problems();
  }
}

Node parse_setting(const std::string& setting, std::vector<Problem>& problems) {
  const Location where("--set " + setting, 0);
  const std::size_t equals = setting.find('=');
  const std::string key(absl::StripAsciiWhitespace(setting.substr(0, equals)));
  if (equals == std::string::npos || key.empty()) {
    throw BadInput(where, "a setting is KEY=VALUE", "write it as queues.work.lock_duration=30s");
  }
  Node value = loading::YamlParser(problems).parse(setting.substr(equals + 1), where);
  value.key = key;
  return value;
}

/// Notes the last key of an override's path, and those in its value.
void note_varied(const Node& setting, Reader& reader) {
  if (!setting.is_map() || setting.children.empty())
    reader.varied.insert(setting.key.substr(setting.key.rfind('.') + 1));
  for (const Node& child : setting.children) note_varied(child, reader);
}

void collect_files(const Node& node, std::set<std::string>& files) {
  if (node.where.file) files.insert(*node.where.file);
  for (const Node& child : node.children) collect_files(child, files);
}

loading::Names settable_keys() {
  loading::Names names;
  for (const loading::KeyInfo& key : loading::scenario_keys().keys()) {
    if (key.name != "include" && key.name != "variants") names.push_back(key.name);
  }
  return names;
}

}  // namespace

struct ScenarioFile::Source {
  std::string name;
  Node root;
  Node params;
  Node variants;
  std::vector<Problem> problems;  ///< held back, to be reported with those of a load

  Source(const std::filesystem::path& path, const std::optional<std::string>& text) : name(path.string()) {
    try {
      root = loading::read_document(path, text, problems);
      params = root.take("params");
      variants = root.take("variants");
      loading::expect_map(params);
      loading::expect_map(variants);
      for (Node& variant : variants.children) loading::expect_map(variant);
    } catch (const BadInput& error) {
      problems.insert(problems.end(), error.problems().begin(), error.problems().end());
      throw BadInput(std::move(problems));
    }
  }

  [[nodiscard]] const Node& variant(const std::string& wanted) const {
    if (const Node* found = variants.find(wanted)) return *found;
    loading::Names names;
    for (const Node& each : variants.children) names.push_back(each.key);
    throw BadInput(Location(name, 0), "there is no variant " + loading::quote(wanted),
                   loading::choose_from(wanted, names));
  }

  [[nodiscard]] Node expand(const LoadOptions& options, Reader& reader) const {
    loading::Overrides overrides;
    if (!options.variant.empty()) {
      for (const Node& setting : variant(options.variant).children)
        overrides.push_back({setting.key, &setting});
    }
    std::deque<Node> settings;
    std::vector<Problem> found = problems;
    for (const std::string& text : options.settings) {
      try {
        const Node& setting = settings.emplace_back(parse_setting(text, found));
        overrides.push_back({setting.key, &setting});
        note_varied(setting, reader);
      } catch (const BadInput& error) {
        found.insert(found.end(), error.problems().begin(), error.problems().end());
      }
    }
    for (Problem& problem : found) reader.report(std::move(problem));
    for (const Node& each : variants.children) {
      for (const Node& setting : each.children) note_varied(setting, reader);
    }
    Node tree = loading::expand(root, params, overrides, settable_keys(), reader);
    if (options.seed) {
      tree.take("seed");
      tree.children.emplace_back(Node::scalar(std::to_string(static_cast<std::uint64_t>(*options.seed))))
          .key = "seed";
    }
    return tree;
  }

  /// Fills `reader.scenario`, and returns the tree that it came from.
  Node read(const LoadOptions& options, Reader& reader) const {
    Node tree;
    reporting_to(reader, [&] {
      tree = expand(options, reader);
      loading::scenario_keys().read(tree, reader.scenario, reader);
    });
    reader.throw_problems();
    return tree;
  }
};

ScenarioFile::ScenarioFile(const std::filesystem::path& path)
    : source_(std::make_shared<const Source>(path, std::nullopt)) {}

ScenarioFile ScenarioFile::from_text(const std::string& text, const std::string& name) {
  return ScenarioFile(std::make_shared<const Source>(name, text));
}

std::vector<std::string> ScenarioFile::variants() const {
  std::vector<std::string> names;
  for (const Node& variant : source_->variants.children) names.push_back(variant.key);
  return names;
}

bool ScenarioFile::has_checks() const { return source_->root.has("script") || source_->root.has("expect"); }

std::vector<std::string> ScenarioFile::included_files() const {
  std::set<std::string> files;
  for (const Node* tree : {&source_->root, &source_->params, &source_->variants}) collect_files(*tree, files);
  files.erase(source_->name);
  return {files.begin(), files.end()};
}

Scenario ScenarioFile::load(const LoadOptions& options) const {
  Reader reader;
  source_->read(options, reader);
  auto& entities = reader.scenario.entities;
  reader.scenario.later_entities.assign(
      entities.begin() + static_cast<std::ptrdiff_t>(reader.declared_entities), entities.end());
  entities.resize(reader.declared_entities);
  reader.scenario.file = source_->name;
  std::ranges::copy(included_files(), std::back_inserter(reader.scenario.other_files));
  reader.scenario.variant = options.variant;
  return std::move(reader.scenario);
}

std::vector<Location> ScenarioFile::entity_locations(const LoadOptions& options) const {
  Reader reader;
  const Node tree = source_->read(options, reader);
  std::vector<Location> locations;
  for (const Node* node : std::span(reader.entity_nodes).first(reader.declared_entities))
    locations.push_back(node->where);
  return locations;
}

std::string ScenarioFile::print(const LoadOptions& options,
                                const std::function<std::string(const std::string&)>& name_file) const {
  Reader checker;
  Node tree = source_->read(options, checker);
  Reader completer;
  completer.completing = true;
  completer.name_file = name_file;
  loading::scenario_keys().read(tree, completer.scenario, completer);
  loading::escape_dollars(tree);
  return loading::to_yaml(tree);
}

}  // namespace brokersim
