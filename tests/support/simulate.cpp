#include "tests/support/simulate.hpp"

#include <sstream>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace brokersim::test {
namespace {

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream in(line + ",");
  for (std::string cell; std::getline(in, cell, ',');) cells.push_back(cell);
  return cells;
}

}  // namespace

ProgramResult run_on(const std::string& command, const std::string& yaml,
                     const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  folder.write("scenario.yaml", yaml);
  std::vector<std::string> arguments{command, "scenario.yaml"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return run_program(arguments, {.folder = folder.path()});
}

double Simulated::operator[](const std::string& metric) const {
  const bool is_part = metric.find('.') != std::string::npos;
  return is_part && !metrics.contains(metric) ? 0 : metrics.at(metric);
}

std::vector<std::string> Simulated::column(const std::string& event, const std::string& name) const {
  std::vector<std::string> values;
  for (const HistoryRow& row : history) {
    if (row.at("event") == event) values.push_back(row.at(name));
  }
  return values;
}

std::vector<double> Simulated::times(const std::string& event) const {
  std::vector<double> values;
  for (const std::string& text : column(event, "time")) values.push_back(std::stod(text));
  return values;
}

std::string indices(const Simulated& run, const std::string& event) {
  std::string text;
  for (const std::string& index : run.column(event, "index")) text += index;
  return text;
}

Simulated simulate(const std::string& yaml, const std::vector<std::string>& flags) {
  std::vector<std::string> all = flags;
  all.insert(all.end(), {"--json", "-"});
  const ProgramResult result = run_on("run", yaml, all);
  if (result.exit_code != 0)
    throw std::runtime_error("exit " + std::to_string(result.exit_code) + ": " + result.err);
  const auto json = nlohmann::json::parse(result.out);
  Simulated simulated{.metrics = json["metrics"].get<std::map<std::string, double>>(),
                      .simulated_time = json["simulated_time"].get<double>()};
  for (const auto& finding : json["findings"])
    simulated.findings.push_back(finding["kind"].get<std::string>());
  return simulated;
}

Simulated simulate_with_history(const std::string& yaml, const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  std::vector<std::string> all = flags;
  all.insert(all.end(), {"--history", folder / "history.csv"});
  Simulated simulated = simulate(yaml, all);
  std::istringstream in(read_file(folder / "history.csv"));
  std::string line;
  std::getline(in, line);
  const std::vector<std::string> names = cells_of(line);
  while (std::getline(in, line)) {
    const std::vector<std::string> cells = cells_of(line);
    HistoryRow& row = simulated.history.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) row[names[i]] = cells.at(i);
  }
  return simulated;
}

}  // namespace brokersim::test
