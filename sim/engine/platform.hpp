#pragma once

#include <memory>

#include "models/base/failure.hpp"
#include "models/clients/platform.hpp"
#include "sim/engine/platform_spec.hpp"

namespace brokersim {

/// SimGrid's hosts and links. Transfers are its communications and `cpu` its executions, which start when
/// its clock has caught up with the calendar's, and come back as calendar events. It needs an `Engine`.
class Platform {
 public:
  Platform(const PlatformSpec& spec, const std::vector<std::string>& used_hosts, Calendar& calendar);
  ~Platform();

  Host* find_host(const std::string& name);
  /// Whether an activity waits for SimGrid's clock, so that the calendar must not move on.
  [[nodiscard]] bool has_news() const { return has_news_; }

 private:
  class Activities;
  class SimGridHost;
  class SimGridWire;

  bool has_news_ = false;
  std::unique_ptr<Activities> activities_;
  std::vector<std::unique_ptr<SimGridHost>> hosts_;
};

/// The hosts of a platform file that have a route to the broker. SimGrid aborts on many faults in a file,
/// so it is read in a process of its own. Throws BadInput.
std::vector<std::string> hosts_in_platform_file(const PlatformSpec& spec, const Location& where);

}  // namespace brokersim
