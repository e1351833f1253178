#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace brokersim {

struct LoadOptions {
  std::string variant;                ///< empty for the file as it stands
  std::vector<std::string> settings;  ///< `KEY=VALUE`, as for `--set`; applied after the variant
  std::optional<Seed> seed;
};

/// A scenario file with its includes, parsed once. Everything here throws BadInput, with all problems found.
class ScenarioFile {
 public:
  explicit ScenarioFile(const std::filesystem::path& path);

  /// `name` stands for the file's path, in messages and for relative paths.
  static ScenarioFile from_text(const std::string& text, const std::string& name);

  /// In file order.
  [[nodiscard]] std::vector<std::string> variants() const;

  /// Whether it has a script or expectations, as it stands.
  [[nodiscard]] bool has_checks() const;
  /// The files that it takes keys from.
  [[nodiscard]] std::vector<std::string> included_files() const;

  [[nodiscard]] Scenario load(const LoadOptions& options = {}) const;

  /// Where each entity of that scenario is declared.
  [[nodiscard]] std::vector<Location> entity_locations(const LoadOptions& options = {}) const;

  /// YAML that loads to the same scenario from any folder: expanded, with every default. `name_file`
  /// gives the text that stands for the whole path of a trace or a platform file.
  [[nodiscard]] std::string print(
      const LoadOptions& options = {},
      const std::function<std::string(const std::string&)>& name_file = std::identity()) const;

 private:
  struct Source;
  explicit ScenarioFile(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  std::shared_ptr<const Source> source_;
};

}  // namespace brokersim
