#pragma once

#include <span>

#include "sim/studies/contender.hpp"
#include "sim/studies/sweep_grid.hpp"
#include "sim/studies/sweep_store.hpp"

namespace brokersim {

/// Run `n` belongs to shard `n % count + 1`.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;
};

struct SweepRun {
  std::size_t point = 0;
  Seed seed{};
  RunRecord record;
};

/// The runs of a grid, numbered point by point, and seed by seed within a point.
class Sweep {
 public:
  struct Plan {
    ScenarioFile file;
    LoadOptions shared;  ///< its seed is the first; without one, the first point's own is
    Grid grid;
    std::size_t replications = 1;
    std::size_t jobs = 1;
  };

  /// Checks every point, and throws BadInput for the first that is bad. It writes nothing.
  Sweep(Plan plan, RunStore store, const StudyProgress& on_checked);

  /// What its points read, beside the scenario's own file.
  [[nodiscard]] std::vector<std::string> other_files() const;
  [[nodiscard]] std::vector<std::size_t> runs_of(Shard shard) const;
  /// Those of `runs` that have no sound measurement in the store.
  [[nodiscard]] std::vector<std::size_t> pending(std::vector<std::size_t> runs) const;
  /// How many of `runs` have a file in the store.
  [[nodiscard]] std::size_t count_stored(std::span<const std::size_t> runs) const;

  /// Gives each a process, and stores how it ended.
  void run(std::span<const std::size_t> runs, const StudyProgress& on_done) const;
  /// What the store has of each. One that it lacks has an error.
  [[nodiscard]] std::vector<SweepRun> gather(std::span<const std::size_t> runs) const;

  /// What `brokersim run` needs to repeat a run.
  [[nodiscard]] LoadOptions options(std::size_t point, Seed seed) const;

 private:
  [[nodiscard]] std::size_t point_of(std::size_t run) const { return run / plan_.replications; }
  [[nodiscard]] Seed seed_of(std::size_t run) const { return Seed{first_seed_ + run % plan_.replications}; }
  [[nodiscard]] std::string key_of(std::size_t run) const {
    return store_.key(identities_[point_of(run)], seed_of(run));
  }

  Plan plan_;
  RunStore store_;
  std::vector<Identity> identities_;  ///< by point
  std::uint64_t first_seed_ = 0;
};

}  // namespace brokersim
