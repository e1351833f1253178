#include "sim/engine/platform_meter.hpp"

#include <algorithm>

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

namespace brokersim {

PlatformMeter::PlatformMeter(Time from, Time to) {
  namespace s4u = simgrid::s4u;
  const s4u::Engine& engine = *s4u::Engine::get_instance();
  s4u::Engine::on_time_advance_cb(
      [this, from, to, all_links = engine.get_all_links(), all_hosts = engine.get_all_hosts()](double delta) {
        const double now = s4u::Engine::get_clock();
        const double share =
            (std::min(now, seconds(to)) - std::max(now - delta, seconds(from))) / seconds(to - from);
        if (share <= 0) return;
        for (const s4u::Link* link : all_links) {
          if (const double usage = link->get_usage(); usage > 0)
            links[link->get_name()] += share * usage / link->get_bandwidth();
        }
        for (const s4u::Host* host : all_hosts) {
          if (const double load = host->get_load(); load > 0)
            hosts[host->get_name()] += share * load / (host->get_speed() * host->get_core_count());
        }
      });
}

}  // namespace brokersim
