#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/base/time.hpp"

namespace brokersim {

/// A full-duplex link to the broker.
struct LinkSpec {
  std::string name;
  double bytes_per_second = 0;
  Duration latency{};
};

struct HostSpec {
  std::string name;
  std::string link;  ///< empty beside the broker
  std::int64_t cores = 1;
};

/// The machines and links of a scenario, or a SimGrid platform file that describes them.
struct PlatformSpec {
  std::vector<LinkSpec> links;
  std::vector<HostSpec> hosts;
  std::string file;  ///< ready to open
  std::string broker_host;
};

}  // namespace brokersim
