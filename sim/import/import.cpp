#include "sim/import/import.hpp"

#include <algorithm>
#include <fstream>
#include <system_error>

#include <fmt/core.h>

#include "analysis/reports/markup.hpp"
#include "models/base/text.hpp"
#include "sim/import/clients.hpp"
#include "sim/import/limits.hpp"
#include "sim/import/topology.hpp"
#include "sim/scenario/load.hpp"

namespace brokersim::importing {
namespace {

constexpr const char* formats = "give an ARM template, the emulator's Config.json or a Functions host.json";

std::string contents(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::string block(1U << 16U, '\0'); file;) {
    file.read(block.data(), std::ssize(block));
    text.append(block, 0, static_cast<std::size_t>(file.gcount()));
    if (text.size() > limits::megabytes << 20U)
      refuse_limit({path, 0}, "the file", limits::megabytes, "MB", "split it");
  }
  if (!file.eof())
    throw BadInput({path, 0}, "cannot be read: " + std::generic_category().message(errno), formats);
  return text;
}

/// Names what a file is that failed as JSON, if that can be told.
void refuse_other_format(const std::string& path, const std::string& text) {
  const auto has_line = [&](const std::string& start) {
    return text.starts_with(start) || text.find("\n" + start) != std::string::npos;
  };
  const Location whole(path, 0);
  if (text.find('\0') != std::string::npos)
    throw BadInput(whole, "the file is UTF-16, or not text", "save it as UTF-8");
  if (text.find_first_not_of(" \t\r\n") == std::string::npos)
    throw BadInput(whole, "the file is empty", formats);
  if (has_line("resource \""))
    throw BadInput(whole, "Terraform cannot be imported",
                   "export the namespace's template from the Azure portal");
  const bool has_parameters = folded(path).ends_with(".bicepparam") || has_line("using ");
  if (has_parameters || folded(path).ends_with(".bicep") || has_line("resource ") || has_line("module ")) {
    throw BadInput(whole, "Bicep must be compiled first",
                   fmt::format("run `az bicep {} --file {}`, and import the JSON that it writes",
                               has_parameters ? "build-params" : "build", shell_word(path)));
  }
}

Json read_json(const std::string& path, Notes& notes) {
  const std::string text = contents(path);
  try {
    return parse_json(text, {path, 1}, notes);
  } catch (const BadInput&) {
    refuse_other_format(path, text);
    throw;
  }
}

/// The files of an import, by what they are.
struct Sources {
  std::vector<Json> templates;
  std::vector<Json> configs;
  std::vector<Json> hosts;
  std::vector<Json> parameters;  ///< of all parameter files

  void add_parameters(const Json& file) {
    if (file.find("resources") != nullptr)
      throw BadInput(file.where, "this is a template, not a parameter file", "name it without --parameters");
    const bool is_wrapped = file.find("$schema") != nullptr || file.find("parameters") != nullptr;
    const auto given = (is_wrapped ? file["parameters"] : file).members();
    parameters.insert(parameters.end(), given.begin(), given.end());
  }

  void add(const Json& file) {
    const auto has = [&](std::string_view key) { return file.find(key) != nullptr; };
    if (has("resources")) return templates.push_back(file);
    if (has("UserConfig")) return configs.push_back(file);
    if (has("template")) return add(file["template"]);  // as Azure's API exports it
    if (has("parameters")) return add_parameters(file);
    if (has("extensions") || has("serviceBus") || has("extensionBundle") ||
        (has("version") && file["version"].text == "2.0"))
      return hosts.push_back(file);
    const std::string schema = has("$schema") ? folded(file["$schema"].text) : "";
    if (schema.find("json-schema.org") != std::string::npos)
      throw BadInput(file.where, "this is a JSON Schema, which describes a format and declares no entities",
                     formats);
    if (schema.find("deploymenttemplate") != std::string::npos)
      throw BadInput(file.where, "the template has no \"resources\"", "add them");
    throw BadInput(
        file.where,
        R"(the format is not known: it has no "resources", "UserConfig" or "extensions" at its top)",
        formats);
  }
};

void refuse_idle(bool is_idle, const std::string& flag, const std::string& needed) {
  if (is_idle)
    throw BadInput({flag, 0}, "it has no effect without " + needed, "name one too, or leave it out");
}

/// Loads what would be printed. A problem is blamed on the JSON that its line came from.
Scenario load(const Printed& printed, const Location& source) {
  try {
    return ScenarioFile::from_text(printed.yaml, *source.file).load();
  } catch (const BadInput& error) {
    std::vector<Problem> problems = error.problems();
    for (Problem& problem : problems) {
      const auto line = static_cast<std::size_t>(problem.where.line) - 1;
      problem.where =
          line < printed.origins.size() && printed.origins[line].file ? printed.origins[line] : source;
    }
    throw BadInput(std::move(problems));
  }
}

void append(Entries& entries, Entries more) { std::ranges::move(more, std::back_inserter(entries)); }

}  // namespace

std::string import_files(const Request& request, Notes& notes) {
  Sources sources;
  for (const std::string& path : request.files) sources.add(read_json(path, notes));
  for (const std::string& path : request.parameters) sources.add_parameters(read_json(path, notes));
  const Location source(request.files.front(), 0);
  const bool has_topology = !sources.templates.empty() || !sources.configs.empty();
  const bool has_host = !sources.hosts.empty();
  if (!has_topology && !has_host) throw BadInput(source, "this is a parameter file", "name its template too");
  if (sources.hosts.size() > 1)
    throw BadInput(sources.hosts[1].where, "this is a second host.json", "import one at a time");
  refuse_idle(!request.parameters.empty() && sources.templates.empty(), "--parameters", "an ARM template");
  refuse_idle(request.service_bus && !has_topology, "--namespace", "a template or an emulator file");
  refuse_idle(request.cores && !has_host, "--cores", "a host.json");

  std::vector<Declaration> declarations =
      read_templates(sources.templates, Json::of_object(sources.parameters), notes);
  for (const Json& config : sources.configs)
    std::ranges::move(read_emulator_config(config, notes), std::back_inserter(declarations));
  const ConsumerSettings settings =
      has_host ? read_host(sources.hosts.front(), request.cores.value_or(1), notes) : ConsumerSettings{};
  Entries entries = has_topology ? topology_entries(declarations, request.service_bus, source, notes)
                                 : lone_consumer(settings, notes);

  Printed printed = print(entries);
  const Scenario scenario = load(printed, source);
  const bool adds_consumers = has_topology && (request.starter || has_host);
  if (request.starter) append(entries, starter_producers(scenario.entities, notes));
  if (adds_consumers) entries.push_back(consumers_of_ends(scenario.entities, settings, notes));
  if (request.starter || adds_consumers) load(printed = print(entries), source);
  return std::move(printed.yaml);
}

}  // namespace brokersim::importing
