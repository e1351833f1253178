#include "sim/studies/sweep.hpp"

#include <algorithm>
#include <limits>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "models/base/failure.hpp"
#include "sim/processes/children.hpp"

namespace brokersim {
namespace {

// For the way back from a child. No path holds a zero byte.
std::string pack(const Identity& identity) {
  std::string text = identity.scenario;
  for (const auto& [path, hash] : identity.files) text += '\0' + path + '\0' + hash;
  return text;
}

Identity unpack(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, '\0');
  Identity identity{parts.front()};
  for (std::size_t i = 1; i + 1 < parts.size(); i += 2) identity.files[parts[i]] = parts[i + 1];
  return identity;
}

}  // namespace

Sweep::Sweep(Plan plan, RunStore store, const StudyProgress& on_checked)
    : plan_(std::move(plan)), store_(std::move(store)), identities_(plan_.grid.points()) {
  std::map<std::size_t, ChildResult> bad;
  std::size_t checked = 0;
  run_in_children(
      identities_.size(), plan_.jobs,
      [&](std::size_t point) {
        return pack(Identity::of(plan_.file, plan_.grid.options(point, plan_.shared)));
      },
      [&](std::size_t point, ChildResult result) {
        if (result.status == ChildResult::Status::done) {
          identities_[point] = unpack(result.text);
        } else {
          if (!plan_.grid.axes.empty())
            result.text += "\nnothing was run: see the point " + plan_.grid.name(point);
          bad.emplace(point, std::move(result));
        }
        on_checked(++checked, identities_.size());
        return bad.empty();
      });
  if (!bad.empty()) std::ignore = bad.begin()->second.value();  // which throws

  first_seed_ =
      static_cast<std::uint64_t>(plan_.file.load(plan_.grid.options(0, plan_.shared)).service_bus.seed);
  if (first_seed_ + plan_.replications - 1 > std::numeric_limits<std::int64_t>::max())
    throw BadInput({"--replications", 0}, "the seeds would pass the highest there is", "give a lower --seed");
}

std::vector<std::string> Sweep::other_files() const {
  const std::vector<std::string> included = plan_.file.included_files();
  std::set<std::string> files(included.begin(), included.end());
  for (const Identity& identity : identities_) {
    for (const auto& [path, hash] : identity.files) files.insert(path);
  }
  return {files.begin(), files.end()};
}

std::vector<std::size_t> Sweep::runs_of(Shard shard) const {
  std::vector<std::size_t> runs;
  for (std::size_t run = shard.number - 1; point_of(run) < identities_.size(); run += shard.count)
    runs.push_back(run);
  return runs;
}

std::vector<std::size_t> Sweep::pending(std::vector<std::size_t> runs) const {
  std::erase_if(runs, [&](std::size_t run) {
    const std::optional<RunRecord> record = store_.read(key_of(run));
    return record && record->measurement;
  });
  return runs;
}

std::size_t Sweep::count_stored(std::span<const std::size_t> runs) const {
  const std::set<std::string> stored = store_.list();
  return static_cast<std::size_t>(
      std::ranges::count_if(runs, [&](std::size_t run) { return stored.contains(key_of(run)); }));
}

void Sweep::run(std::span<const std::size_t> runs, const StudyProgress& on_done) const {
  std::size_t done = 0;
  run_in_children(
      runs.size(), plan_.jobs,
      [&](std::size_t index) {
        const std::size_t point = point_of(runs[index]);
        std::string measured = to_text(measure(plan_.file.load(options(point, seed_of(runs[index])))));
        identities_[point].require_unchanged();
        return measured;
      },
      // Children write nothing, as they can be killed at any point.
      [&](std::size_t index, const ChildResult& result) {
        store_.write(key_of(runs[index]),
                     result.status == ChildResult::Status::done
                         ? RunRecord{measurement_from_text(result.text)}
                         : RunRecord{.error = std::string(absl::StripAsciiWhitespace(result.text))});
        on_done(++done, runs.size());
        return true;
      });
}

std::vector<SweepRun> Sweep::gather(std::span<const std::size_t> runs) const {
  const RunRecord missing{.error = "no result was stored"};
  std::vector<SweepRun> gathered;
  for (const std::size_t run : runs)
    gathered.push_back({point_of(run), seed_of(run), store_.read(key_of(run)).value_or(missing)});
  return gathered;
}

LoadOptions Sweep::options(std::size_t point, Seed seed) const {
  LoadOptions chosen = plan_.grid.options(point, plan_.shared);
  chosen.seed = seed;
  return chosen;
}

}  // namespace brokersim
