#include "sim/cli/command.hpp"

int main(int argc, char** argv) { return brokersim::run_cli(argc, argv); }
