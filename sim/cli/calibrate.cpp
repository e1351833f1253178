#include "sim/studies/calibrate.hpp"

#include <iostream>

#include "sim/cli/command.hpp"

namespace brokersim {
namespace {

Exit run_calibrate(const Arguments& arguments) {
  const MeasuredLoads loads = read_measured_loads(arguments.operands[0]);
  write_yaml(std::cout, loads, calibrate(loads.rows));
  return Exit::done;
}

}  // namespace

Command calibrate_command() {
  return {"calibrate",
          "MEASUREMENTS.csv",
          "Fit the Premium cost model to measured rates, and print it as YAML",
          "scenarios/measurements/premium-2016.csv > costs.yaml",
          {},
          run_calibrate};
}

}  // namespace brokersim
