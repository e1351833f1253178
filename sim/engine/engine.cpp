#include "sim/engine/engine.hpp"

#include <array>
#include <csignal>
#include <exception>
#include <stdexcept>

#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/s4u.hpp>
#include <xbt/log.h>

namespace brokersim {
namespace {

namespace s4u = simgrid::s4u;

/// SimGrid asks a model that is not idempotent last, and lets it run up to its own next event.
class CalendarModel final : public simgrid::kernel::resource::Model {
 public:
  explicit CalendarModel(const Engine::RunAhead& run_ahead) : Model("calendar"), run_ahead_(run_ahead) {}

  bool next_occurring_event_is_idempotent() override { return false; }
  void update_actions_state(double /*now*/, double /*delta*/) override {}

  double next_occurring_event(double bound) override {
    if (is_over_) return -1;
    const double clock = s4u::Engine::get_clock();
    const Time limit = bound < 0 ? never : Time(from_seconds(clock + bound));
    std::optional<Time> reached;
    try {
      reached = run_ahead_(limit);
    } catch (...) {
      failure = std::current_exception();
    }
    is_over_ = !reached;
    if (is_over_) return -1;
    return *reached >= limit ? bound : std::max(0.0, seconds(*reached) - clock);
  }

  std::exception_ptr failure;

 private:
  const Engine::RunAhead& run_ahead_;
  bool is_over_ = false;
};

}  // namespace

Engine::Engine() {
  static bool has_had_one = false;
  if (std::exchange(has_had_one, true)) throw std::logic_error("SimGrid allows one run in a process");

  // SimGrid logs its configuration and installs signal handlers; the program wants neither.
  xbt_log_control_set("root.thresh:critical");
  constexpr std::array signals{SIGINT, SIGSEGV};
  std::array<struct sigaction, signals.size()> handlers{};
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], nullptr, &handlers[i]);
  engine_ = std::make_unique<s4u::Engine>("brokersim");
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &handlers[i], nullptr);
  // The default model multiplies latencies by 13.01 and adds acknowledgements to the way back.
  s4u::Engine::set_config("network/model:CM02");
  s4u::Engine::set_config("network/crosstraffic:0");
}

Engine::~Engine() = default;

void Engine::run(const RunAhead& run_ahead) {
  const auto model = std::make_shared<CalendarModel>(run_ahead);
  engine_->add_model(model);
  engine_->run();
  if (model->failure) std::rethrow_exception(model->failure);
}

}  // namespace brokersim
