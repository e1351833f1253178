#include "analysis/reports/json.hpp"

#include <cmath>
#include <ostream>

#include <fmt/core.h>

#include "analysis/metrics/selector.hpp"
#include "analysis/reports/digest.hpp"
#include "analysis/reports/json_text.hpp"

namespace brokersim {
namespace {

using Json = nlohmann::ordered_json;

/// Whole numbers have no point.
Json number(Reading reading) {
  if (!reading) return nullptr;
  const bool whole = *reading == std::floor(*reading) && std::abs(*reading) < 1e15;
  return whole ? Json(static_cast<std::int64_t>(*reading)) : Json(*reading);
}

Json metrics_of(const Readings& readings) {
  Json values = Json::object();
  for (const auto& [name, value] : readings) values[name] = number(value);
  return values;
}

Json expectations_of(std::span<const Verdict> verdicts) {
  Json list = Json::array();
  for (const Verdict& verdict : verdicts) {
    list.push_back({{"expectation", verdict.text},
                    {"passed", verdict.passed},
                    {"left", number(verdict.left)},
                    {"right", number(verdict.right)}});
  }
  return list;
}

Json findings_of(const Results& results) {
  Json list = Json::array();
  for (const Finding& finding : results.findings) {
    Json evidence = Json::object();
    for (const auto& [name, value] : finding.evidence) evidence[name] = number(value);
    list.push_back({{"kind", name_of(finding.kind)},
                    {"entity", finding.entity.empty() ? Json() : Json(finding.entity)},
                    {"summary", finding.summary},
                    {"evidence", std::move(evidence)},
                    {"remedy", finding.remedy}});
  }
  return list;
}

Json violations_of(const Results& results) {
  Json list = Json::array();
  for (const Violation& violation : results.first_violations) {
    list.push_back({{"time", seconds(violation.time)},
                    {"entity", results[violation.entity].facts.path},
                    {"category", violation.category},
                    {"index", violation.index},
                    {"message", violation.message_id},
                    {"overtaken_by", violation.overtaken_by},
                    {"cause", name_of(violation.cause)}});
  }
  return list;
}

Json account_of(const Results& results) {
  Json imbalances = Json::array();
  for (const auto& [entity, what] : results.imbalances) {
    imbalances.push_back({{"entity", results[entity].facts.path}, {"what", what}});
  }
  return {{"balances", results.balances()}, {"imbalances", std::move(imbalances)}};
}

/// One line each, as a document of 100,000 entities is too large to build first.
void write_entities(std::ostream& out, const Results& results) {
  std::vector<std::vector<EntityId>> members(results.entities.size());
  for (std::uint32_t id = 0; id < members.size(); ++id) {
    const auto& [facts, tally] = results.entities[id];
    if (!is_sub_queue(facts.role) || (*tally)[Count::enqueued] > 0) members[id].push_back(EntityId{id});
    if (facts.role == Role::subscription) members[index_of(facts.parent)].push_back(EntityId{id});
  }
  const char* joint = "\n";
  for (std::size_t id = 0; id < members.size(); ++id) {
    if (members[id].empty()) continue;
    out << std::exchange(joint, ",\n") << "    " << json_text(Json(results.entities[id].facts.path)) << ": "
        << json_text(metrics_of(readings_of(totals_of(results, members[id]), false)));
  }
}

}  // namespace

void write_json(std::ostream& out, const RunFacts& facts, const Results& results,
                std::span<const Verdict> verdicts) {
  Json assumptions = Json::object();
  for (const auto& [name, value] : facts.assumptions) assumptions[name] = value;
  const Json head{{"format", 1},
                  {"description", facts.description},
                  {"variant", facts.variant.empty() ? Json() : Json(facts.variant)},
                  {"seed", facts.seed},
                  {"tier", facts.tier},
                  {"fingerprint", fmt::format("{:016x}", results.fingerprint)},
                  {"simulated_time", seconds(results.simulated_time)},
                  {"metrics", metrics_of(readings_of(totals_of(results), true))},
                  {"expectations", expectations_of(verdicts)},
                  {"findings", findings_of(results)},
                  {"first_violations", violations_of(results)},
                  {"account", account_of(results)},
                  {"assumptions", std::move(assumptions)}};
  const std::string text = json_text(head, 2);
  out << std::string_view(text).substr(0, text.rfind("\n}")) << ",\n  \"entities\": {";
  write_entities(out, results);
  out << "\n  }\n}\n";
}

}  // namespace brokersim
