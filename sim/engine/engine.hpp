#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/base/time.hpp"

namespace simgrid::s4u {
class Engine;
}

namespace brokersim {

/// SimGrid's engine, with the event calendar as one of its models.
class Engine {
 public:
  /// Runs some of the calendar's events that lie before `bound`, SimGrid's own next event. Returns how far
  /// the clock may now move, or nothing at the end of the run.
  using RunAhead = std::function<std::optional<Time>(Time bound)>;

  Engine();
  ~Engine();

  /// Rethrows what `run_ahead` throws.
  void run(const RunAhead& run_ahead);

 private:
  std::unique_ptr<simgrid::s4u::Engine> engine_;
};

}  // namespace brokersim
