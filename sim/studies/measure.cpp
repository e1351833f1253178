#include "sim/studies/measure.hpp"

#include <algorithm>

#include "analysis/reports/digest.hpp"
#include "analysis/reports/json_text.hpp"
#include "sim/engine/run.hpp"

namespace brokersim {
namespace {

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

  Measurement measurement{.metrics = readings_of(totals_of(results), true),
                          .fingerprint = results.fingerprint,
                          .unfinished = results.unfinished};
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

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, metrics, utilisation, monthly_cost, fingerprint, passed,
                                   failed, unfinished)

std::string to_text(const Measurement& measurement) { return json_text(nlohmann::json(measurement)); }

std::optional<Measurement> measurement_from_text(std::string_view text) {
  try {
    return nlohmann::json::parse(text).get<Measurement>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace brokersim
