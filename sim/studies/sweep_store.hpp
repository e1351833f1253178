#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "sim/scenario/load.hpp"
#include "sim/studies/measure.hpp"

namespace brokersim {

/// Everything but the seed that decides a run's result, as hashes. Where files lie is no part of it.
struct Identity {
  std::string scenario;                      ///< resolved, with the contents of its files
  std::map<std::string, std::string> files;  ///< each trace and platform file, by path

  /// Throws BadInput if the scenario is bad.
  static Identity of(const ScenarioFile& file, LoadOptions options);
  /// Throws CannotFinish if a file is no longer what it was.
  void require_unchanged() const;
};

/// How a run ended.
struct RunRecord {
  std::optional<Measurement> measurement;
  std::string error;  ///< why there is no measurement
};

/// A folder with a file for each run. Any number of processes and machines may share it. It removes nothing.
class RunStore {
 public:
  explicit RunStore(std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The name of a run's file. It depends on the bytes of this program too.
  [[nodiscard]] std::string key(const Identity& identity, Seed seed) const;

  /// Nothing if the file is missing or damaged.
  [[nodiscard]] std::optional<RunRecord> read(const std::string& key) const;
  void write(const std::string& key, const RunRecord& record) const;
  /// The names of the files that are there.
  [[nodiscard]] std::set<std::string> list() const;

 private:
  std::filesystem::path folder_;
  std::string program_;
};

}  // namespace brokersim
