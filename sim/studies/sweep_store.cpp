#include "sim/studies/sweep_store.hpp"

#include <fstream>
#include <sstream>

#include <fmt/core.h>
#include <re2/re2.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "models/base/failure.hpp"
#include "models/base/text.hpp"
#include "sim/files/output_file.hpp"

namespace brokersim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view failure_mark = "failed: ";

std::string hash_of(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// A block at a time, as a trace may be larger than memory.
std::string hash_of_file(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  std::string block(1 << 16, '\0');
  std::string hash;
  while (in.read(block.data(), std::ssize(block)).gcount() > 0)
    hash = hash_of(hash + hash_of({block.data(), static_cast<std::size_t>(in.gcount())}));
  return hash;
}

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

/// The file and those that it draws on: a platform names its profiles in attributes such as `bandwidth_file`.
std::vector<fs::path> files_behind(const fs::path& file) {
  std::vector<fs::path> files{file};
  if (folded(file.extension().string()) != ".xml") return files;
  const std::string xml = contents_of(file);
  const RE2 attribute(R"(file\s*=\s*["']([^"']+))");
  re2::StringPiece rest(xml);
  for (std::string name; RE2::FindAndConsume(&rest, attribute, &name);) {
    for (const fs::path& place : {fs::absolute(name), file.parent_path() / name}) {
      if (!fs::is_regular_file(place)) continue;
      files.push_back(place);
      break;
    }
  }
  return files;
}

}  // namespace

Identity Identity::of(const ScenarioFile& file, LoadOptions options) {
  Identity identity;
  options.seed = Seed{0};
  identity.scenario = hash_of(file.print(options, [&](const std::string& path) {
    std::string name;
    for (const fs::path& each : files_behind(path)) name += identity.files[each] = hash_of_file(each);
    return name + fs::path(path).extension().string();
  }));
  return identity;
}

void Identity::require_unchanged() const {
  for (const auto& [path, hash] : files) {
    if (hash_of_file(path) != hash) throw CannotFinish(path + " changed during the sweep");
  }
}

RunStore::RunStore(fs::path folder) : folder_(std::move(folder)), program_(hash_of_file("/proc/self/exe")) {
  if (program_.empty()) throw CannotFinish("the program cannot read its own file, which keys the results");
}

std::string RunStore::key(const Identity& identity, Seed seed) const {
  return hash_of(fmt::format("{} {} {}", program_, identity.scenario, static_cast<std::uint64_t>(seed))) +
         ".run";
}

// A file is a line with a checksum, then the record.
std::optional<RunRecord> RunStore::read(const std::string& key) const {
  const std::string text = contents_of(folder_ / key);
  const std::string body = text.substr(text.find('\n') + 1);
  if (!text.starts_with(hash_of(key + body))) return std::nullopt;
  if (body.starts_with(failure_mark)) return RunRecord{.error = body.substr(failure_mark.size())};
  return RunRecord{measurement_from_text(body)};
}

void RunStore::write(const std::string& key, const RunRecord& record) const {
  const std::string body =
      record.measurement ? to_text(*record.measurement) + "\n" : std::string(failure_mark) + record.error;
  OutputFile file(folder_ / key);
  file.stream() << hash_of(key + body) << '\n' << body;
  file.commit();
}

std::set<std::string> RunStore::list() const {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_)) names.insert(entry.path().filename());
  return names;
}

}  // namespace brokersim
