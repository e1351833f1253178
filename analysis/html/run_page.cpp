#include "analysis/html/run_page.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "analysis/html/run_charts.hpp"
#include "analysis/metrics/metric.hpp"
#include "analysis/reports/digest.hpp"
#include "analysis/wording.hpp"

namespace brokersim::html {
namespace {

constexpr std::size_t most_rows = 40;
constexpr std::size_t most_findings_of_a_kind = 3;
constexpr std::size_t most_lanes = 3;

void bound(Section& section, Table table) {
  if (const auto more = std::ssize(table.rows) - 1 - std::int64_t{most_rows}; more > 0) {
    table.rows.resize(most_rows + 1);
    section.remarks.push_back(
        fmt::format("Left out: {}. --json lists every entity.", counted(more, "more row")));
  }
  section.tables.push_back(std::move(table));
}

class RunPage {
 public:
  RunPage(const RunFacts& facts, const Results& results, const Recorder& recorder)
      : facts_(facts), results_(results), recorder_(recorder), totals_(totals_of(results)) {}

  Page make(std::span<const Verdict> verdicts, const LayOut& lay_out) && {
    page_.title = facts_.description;
    page_.subtitle = setting_of(facts_, results_);
    verdict(verdicts);
    headlines();
    findings();
    expectations(verdicts);
    page_.sections.push_back(topology_section(results_, recorder_, lay_out));
    entities(page_.sections.back());
    if (recorder_.is_script) {
      steps();
    } else {
      over_time();
      if (totals_.flow.latency.count() > 0) page_.sections.push_back(latency_section(totals_.flow.latency));
    }
    dead_letters();
    violations();
    all_metrics();
    assumptions();
    return std::move(page_);
  }

 private:
  [[nodiscard]] bool has(std::string_view metric) const { return value_in(totals_, metric) > 0; }
  [[nodiscard]] bool checks_order() const { return results_.has_categories && has("handler_runs"); }
  [[nodiscard]] std::string count_of(std::string_view metric, std::string_view noun) const {
    return counted(static_cast<std::int64_t>(value_in(totals_, metric)), noun);
  }

  Section& add_section(std::string title, std::string lead = {}) {
    return page_.sections.emplace_back(Section{std::move(title), std::move(lead)});
  }

  void verdict(std::span<const Verdict> verdicts) {
    const auto failed = std::ranges::count(verdicts, false, &Verdict::passed);
    const std::string all = counted(std::ssize(verdicts), "expectation");
    page_.tone = failed > 0 || !results_.balances() ? Tone::bad : verdicts.empty() ? Tone::plain : Tone::good;
    page_.verdict = !results_.balances() ? "The account does not balance, which is a fault in brokersim."
                    : failed > 0         ? fmt::format("Failed: {} of {} not met.", failed, all)
                    : verdicts.empty()   ? "The scenario sets no expectations."
                                         : fmt::format("Passed: {} met.", all);
    std::vector<std::string> troubles;
    for (const auto& [metric, noun] : {std::pair{"ordering_violations", "ordering violation"},
                                       {"gaps", "gap"},
                                       {"dead_lettered", "dead letter"},
                                       {"lost", "lost message"},
                                       {"unrouted", "unrouted message"},
                                       {"send_failed", "failed send"},
                                       {"reprocessed", "repeated handler run"},
                                       {"throttled", "throttled request"}}) {
      if (has(metric)) troubles.push_back(count_of(metric, noun));
    }
    page_.warns = page_.tone != Tone::bad && !(troubles.empty() && results_.findings.empty());
    if (results_.unfinished) page_.reasons.emplace_back("The run was cut off with work pending.");
    page_.reasons.push_back(troubles.empty() ? "Nothing was lost, dead-lettered or processed twice."
                                             : "The run had " + absl::StrJoin(troubles, ", ") + ".");
    if (checks_order() && !has("ordering_violations") && !has("gaps"))
      page_.reasons.back() += " Order was kept.";
    if (!results_.findings.empty())
      page_.reasons.back() +=
          fmt::format(" See {} below.", counted(std::ssize(results_.findings), "finding"));
  }

  void headline(std::string label, std::string_view metric, std::string detail, bool is_trouble = false) {
    const Tone tone = is_trouble && has(metric) ? Tone::bad : Tone::plain;
    page_.headlines.push_back({std::move(label), text_in(totals_, metric), std::move(detail), tone});
  }

  [[nodiscard]] std::string main_part(std::string_view metric) const {
    const auto parts = find_metric(metric)->parts(totals_);
    return parts.empty() ? "" : parts[0].first + (parts.size() > 1 ? " and others" : "");
  }

  void headlines() {
    if (recorder_.is_script) {
      headline("Sent", "sent", "");
      headline("Completed", "completed", "");
    } else {
      headline("Completed", "completed", "from " + text_in(totals_, "created") + " created");
      headline("Throughput", "throughput", "over " + approximately(results_.measured_time));
      headline("Latency, p99", "latency_p99", "median " + text_in(totals_, "latency_p50"));
    }
    if (checks_order()) {
      headline("Ordering violations", "ordering_violations", main_part("ordering_violations"), true);
    } else if (!recorder_.is_script) {
      page_.headlines.push_back({"Ordering violations", "-",
                                 results_.has_categories ? "no handler ran" : "no message has a category"});
    }
    headline("Dead letters", "dead_lettered", main_part("dead_lettered"), true);
    page_.headlines.push_back({"Still stored", with_commas(totals_.tally.stock.total()), "at the end"});
  }

  void findings() {
    if (results_.findings.empty()) return;
    Section& section = add_section("Findings");
    std::map<FindingKind, std::size_t> alike;
    for (const Finding& finding : results_.findings) {
      if (++alike[finding.kind] > most_findings_of_a_kind) continue;
      section.items.push_back(
          {std::string(name_of(finding.kind)), Tone::bad, finding.entity, finding.summary, finding.remedy});
    }
    if (const auto more = std::ssize(results_.findings) - std::ssize(section.items); more > 0)
      section.remarks.push_back(
          fmt::format("Left out: {} more of these kinds, which --json lists.", with_commas(more)));
  }

  void expectations(std::span<const Verdict> verdicts) {
    if (verdicts.empty()) return;
    Section& section = add_section("Expectations");
    for (const Verdict& verdict : verdicts) {
      const std::string place =
          verdict.passed || !verdict.where.file ? "" : " (" + to_string(verdict.where) + ")";
      section.items.push_back({verdict.passed ? "pass" : "FAIL", verdict.passed ? Tone::good : Tone::bad,
                               verdict.text, "measured: " + verdict.measured + place});
    }
  }

  void entities(Section& section) const {
    const auto groups = entities_worth_a_row(results_);
    if (groups.size() < 2) return;
    const std::span shown = std::span(groups).first(std::min(groups.size(), most_rows));
    Table table{"", entity_rows(results_, shown)};
    table.rows.resize(groups.size() + 1);
    bound(section, std::move(table));
  }

  void over_time() {
    if (results_.simulated_time == 0s) return;
    Section& section = page_.sections.emplace_back(time_section(recorder_));
    if (totals_.tally.passed_on.completed > 0)
      section.lead +=
          " Here completed counts every stage of a pipeline; the headline's throughput counts only the last.";
  }

  void steps() {
    if (recorder_.steps.empty()) return;
    Section& section = add_section("What the broker did");
    Table& table = section.tables.emplace_back(Table{"", {{"at", "event", "entity", "message", "detail"}}});
    table.rows.insert(table.rows.end(), recorder_.steps.begin(), recorder_.steps.end());
    if (recorder_.has_more_steps)
      section.remarks.emplace_back("These are the first events. --history has them all.");
  }

  void dead_letters() {
    if (!results_.first_dead_letter) return;
    const DeadLetter& first = *results_.first_dead_letter;
    Section& section =
        add_section("Dead letters", fmt::format("The first was {}, in {} at {}.", first.message_id,
                                                results_[first.entity].facts.path,
                                                approximately(first.time.time_since_epoch())));
    Table table{"", {{"entity", "reason", "dead letters"}}};
    for (const auto& [count, entity, reason] : dead_letters_by_reason(results_))
      table.rows.push_back({entity, reason, with_commas(count)});
    bound(section, std::move(table));
    section.commands.push_back(facts_.explain_dead_letter);
  }

  void violations() {
    if (results_.first_violations.empty()) return;
    Section& section = add_section(
        "Ordering violations",
        fmt::format("{} in all{}. The lanes show one category's handler runs, at each consumer instance.",
                    text_in(totals_, "ordering_violations"), parts_in(totals_, "ordering_violations")));
    std::set<std::pair<std::string, std::uint64_t>> drawn;
    Table table{"The first violations", {{"at", "entity", "category", "late", "behind", "cause"}}};
    for (const Violation& violation : results_.first_violations) {
      table.rows.push_back({approximately(violation.time.time_since_epoch()),
                            results_[violation.entity].facts.path, violation.category,
                            fmt::format("#{}", violation.index), fmt::format("#{}", violation.overtaken_by),
                            std::string(name_of(violation.cause))});
      // A message that is passed on is late at each stage, and one picture of it is enough.
      if (section.lanes.size() == most_lanes || !drawn.emplace(violation.category, violation.index).second)
        continue;
      if (auto lanes = recorder_.overtakings.lanes_of(violation, recorder_.history))
        section.lanes.push_back(std::move(*lanes));
    }
    section.tables.push_back(std::move(table));
    section.commands.push_back(facts_.explain_violation);
  }

  void all_metrics() {
    Table table{"", {{"metric", "value", "meaning"}}};
    for (const Metric& metric : metrics()) {
      if (!has(metric.name)) continue;
      table.rows.push_back({std::string(metric.name), text_in(totals_, metric.name),
                            std::string(metric.description) + parts_in(totals_, metric.name)});
    }
    if (table.rows.size() > 1) add_section("Metrics", "Those that are zero are left out.").tables = {table};
  }

  void assumptions() {
    Section& section = add_section("Assumptions", std::string(simulation_caveat));
    section.values = facts_.assumptions;
    section.remarks.push_back(
        fmt::format("The fingerprint of this history is {:016x}.", results_.fingerprint));
  }

  const RunFacts& facts_;
  const Results& results_;
  const Recorder& recorder_;
  Totals totals_;
  Page page_;
};

}  // namespace

Page run_page(const RunFacts& facts, const Results& results, std::span<const Verdict> verdicts,
              const Recorder& recorder, const LayOut& lay_out) {
  return RunPage(facts, results, recorder).make(verdicts, lay_out);
}

}  // namespace brokersim::html
