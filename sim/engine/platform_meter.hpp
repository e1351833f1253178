#pragma once

#include <map>
#include <string>

#include "models/base/time.hpp"

namespace brokersim {

/// How busy the platform's links and hosts are between two times. Make it after the `Run`, and keep it until
/// that has finished.
class PlatformMeter {
 public:
  PlatformMeter(Time from, Time to);
  PlatformMeter(const PlatformMeter&) = delete;

  // From 0 to 1, by name. The two directions of a link are `NAME_UP` and `NAME_DOWN`.
  std::map<std::string, double> links;
  std::map<std::string, double> hosts;
};

}  // namespace brokersim
