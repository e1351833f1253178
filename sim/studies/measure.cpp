#include "sim/studies/measure.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "analysis/metrics/metric.hpp"
#include "sim/engine/run.hpp"

namespace brokersim {
namespace {

using Json = nlohmann::json;

/// Adds up the namespace's work from `warmup` to `duration`.
class WorkMeter final : public Observer {
 public:
  explicit WorkMeter(const Scenario& scenario)
      : from_(scenario.warmup), to_(scenario.duration.value_or(forever)) {}

  void record(const Event& event) override {
    if (event.kind == EventKind::worked && event.time >= from_ && event.time < to_)
      work_ += static_cast<double>(event.amount);
  }

  [[nodiscard]] double work() const { return work_; }

 private:
  Time from_;
  Time to_;
  double work_ = 0;
};

Json nullable(std::optional<double> value) { return value ? Json(*value) : Json(); }

std::optional<double> optional_of(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

}  // namespace

std::optional<double> Measurement::find(std::string_view name) const {
  if (name == "utilisation") return utilisation;
  if (name == "monthly_cost") return monthly_cost;
  for (const auto& [metric, value] : metrics) {
    if (metric == name) return value;
  }
  return name.find('.') != std::string_view::npos ? std::optional(0.0) : std::nullopt;
}

Measurement measure(const Scenario& scenario) {
  WorkMeter meter(scenario);
  Run run(scenario);
  const double capacity = run.capacity();
  if (capacity > 0) run.history().subscribe(meter);
  const auto [results, verdicts] = run.finish().require_balance();

  Measurement measurement{.fingerprint = results.fingerprint, .unfinished = results.unfinished};
  const Totals totals = totals_of(results);
  for (const Metric& metric : metrics()) {
    const Reading reading = metric.read(totals);
    if (!reading) continue;
    measurement.metrics.emplace_back(metric.name, *reading);
    for (const auto& [part, count] : metric.parts(totals))
      measurement.metrics.emplace_back(std::string(metric.name) + "." + part, count);
  }
  for (const Verdict& verdict : verdicts)
    (verdict.passed ? measurement.passed : measurement.failed).push_back(verdict.text);

  const Duration length = scenario.duration.value_or(results.simulated_time);
  // Work is counted when it is queued, so an overloaded namespace can show more than it did.
  if (capacity > 0 && length > scenario.warmup)
    measurement.utilisation = std::min(1.0, meter.work() / capacity / seconds(length - scenario.warmup));
  if (length > 0s) {
    const double operations = measurement.find("billed_operations").value_or(0) + results.waits_under_way;
    measurement.monthly_cost =
        monthly_cost(scenario.prices, scenario.service_bus, operations / seconds(length));
  }
  return measurement;
}

std::string to_text(const Measurement& measurement) {
  const Json json{{"metrics", Json(measurement.metrics)},
                  {"utilisation", nullable(measurement.utilisation)},
                  {"monthly_cost", nullable(measurement.monthly_cost)},
                  {"fingerprint", measurement.fingerprint},
                  {"passed", measurement.passed},
                  {"failed", measurement.failed},
                  {"unfinished", measurement.unfinished}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Measurement> measurement_from_text(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    Measurement measurement{.utilisation = optional_of(json.at("utilisation")),
                            .monthly_cost = optional_of(json.at("monthly_cost"))};
    json.at("metrics").get_to(measurement.metrics);
    json.at("fingerprint").get_to(measurement.fingerprint);
    json.at("passed").get_to(measurement.passed);
    json.at("failed").get_to(measurement.failed);
    json.at("unfinished").get_to(measurement.unfinished);
    return measurement;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace brokersim
