#include "analysis/reports/summary.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/reports/digest.hpp"
#include "analysis/reports/terminal.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

constexpr std::size_t most_rows = 12;
constexpr std::size_t most_lines = 5;
constexpr std::size_t most_findings_of_a_kind = 2;

void append(std::string& list, std::string_view entry) {
  if (!list.empty()) list += ", ";
  list += entry;
}

class Summary {
 public:
  Summary(Terminal terminal, const Results& results)
      : terminal_(terminal), results_(results), totals_(totals_of(results)) {}

  void write(const RunFacts& facts, std::span<const Verdict> verdicts) {
    heading(facts);
    terminal_.line();
    messages();
    ordering();
    command(facts.explain_violation);
    dead_letters();
    command(facts.explain_dead_letter);
    speed();
    account();
    entities();
    findings();
    expectations(verdicts);
    std::string assumed;
    for (const auto& [name, value] : facts.assumptions) append(assumed, fmt::format("{}={}", name, value));
    if (assumed.empty()) return;
    terminal_.line();
    terminal_.item("Assumed", assumed, Tone::faint);
  }

 private:
  void heading(const RunFacts& facts) {
    if (!facts.description.empty()) terminal_.line(facts.description, Tone::strong);
    terminal_.line(setting_of(facts, results_));
    if (results_.unfinished) {
      terminal_.line("Unfinished: the run was cut off with work pending. Raise drain, or lower the load.",
                     Tone::bad);
    }
  }

  /// Those of the metrics that are not zero.
  [[nodiscard]] std::string listed(std::initializer_list<std::string_view> names) const {
    std::string list;
    for (const std::string_view name : names) {
      if (value_in(totals_, name) == 0) continue;
      append(list, fmt::format("{} {}{}", name, text_in(totals_, name), parts_in(totals_, name)));
    }
    return list;
  }

  void item_if_any(std::string_view label, const std::string& text, Tone tone = Tone::plain) {
    if (!text.empty()) terminal_.item(label, text, tone);
  }

  void messages() {
    const std::string flow = listed({"created", "sent", "forwarded", "deferrals", "completed"});
    terminal_.item("Messages", flow.empty() ? "none" : flow);
    item_if_any("Trouble",
                listed({"send_failed", "lost", "unrouted", "duplicates_dropped", "reprocessed",
                        "stale_reprocessed", "lock_lost", "throttled"}),
                Tone::bad);
    item_if_any("Still stored", listed({"active", "deferred", "scheduled", "in_dead_letter"}));
  }

  void ordering() {
    const std::string faults = listed({"ordering_violations", "gaps", "overlaps"});
    if (!results_.has_categories) {
      terminal_.item("Ordering", "not checked: no message has a category");
    } else if (totals_.tally[Count::handler_runs] == 0) {
      terminal_.item("Ordering", "not checked: no handler ran");
    } else if (faults.empty()) {
      terminal_.item("Ordering", "kept: no violations, gaps or overlaps", Tone::good);
    } else {
      terminal_.item("Ordering", faults, Tone::bad);
    }
    if (results_.first_violations.empty()) return;
    const Violation& first = results_.first_violations.front();
    terminal_.item(
        "", fmt::format("first at {} in {}: {} #{} was processed after #{} ({})",
                        approximately(first.time.time_since_epoch()), results_[first.entity].facts.path,
                        first.category, first.index, first.overtaken_by, name_of(first.cause)));
  }

  void dead_letters() {
    if (!results_.first_dead_letter) {
      terminal_.item("Dead letters", "none", Tone::good);
      return;
    }
    const DeadLetter& first = *results_.first_dead_letter;
    terminal_.item("Dead letters",
                   fmt::format("{}; first at {} in {}: {}", text_in(totals_, "dead_lettered"),
                               approximately(first.time.time_since_epoch()),
                               results_[first.entity].facts.path, first.message_id),
                   Tone::bad);
    const std::vector<DeadLetterLine> lines = dead_letters_by_reason(results_);
    for (const auto& [count, entity, reason] : std::span(lines).first(std::min(lines.size(), most_lines)))
      terminal_.item("", fmt::format("{} in {}: {}", with_commas(count), entity, reason));
    if (lines.size() > most_lines) terminal_.item("", more(lines.size() - most_lines), Tone::faint);
  }

  void speed() {
    const bool measured = totals_.flow.completed > 0 && results_.measured_time > 0s;
    terminal_.item("Throughput", measured ? text_in(totals_, "throughput") + " over " +
                                                approximately(results_.measured_time)
                                          : "not measured");
    std::string latency;
    for (const std::string name : {"mean", "p50", "p95", "p99", "max"}) {
      append(latency, name + " " + text_in(totals_, "latency_" + name));
    }
    terminal_.item("Latency", totals_.flow.latency.count() > 0 ? latency : "no samples");
    terminal_.item("Billed", text_in(totals_, "billed_operations") + " operations" +
                                 parts_in(totals_, "billed_operations"));
  }

  void account() {
    if (results_.balances()) return;
    const auto& [entity, what] = results_.imbalances.front();
    terminal_.item("Account",
                   fmt::format("does not balance, which is a fault in brokersim. At {}, {}",
                               results_[entity].facts.path, what),
                   Tone::bad);
  }

  void entities() {
    const std::vector<LikeEntities> groups = entities_worth_a_row(results_);
    if (groups.size() < 2) return;
    terminal_.line();
    terminal_.table(entity_rows(results_, std::span(groups).first(std::min(groups.size(), most_rows))));
    if (groups.size() > most_rows) terminal_.line(more(groups.size() - most_rows), Tone::faint);
  }

  /// On one line however long, so that it can be copied.
  void command(const std::string& text) {
    if (!text.empty()) terminal_.line(fmt::format("{:13} {}", "", text), Tone::faint);
  }

  void findings() {
    const std::vector<Finding>& findings = results_.findings;
    if (!findings.empty()) terminal_.line();
    std::size_t alike = 0;
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const Finding& finding = findings[i];
      if (++alike <= most_findings_of_a_kind) {
        terminal_.item("Finding",
                       fmt::format("{}{}{}", name_of(finding.kind), finding.entity.empty() ? "" : " at ",
                                   finding.entity),
                       Tone::bad);
        terminal_.item("", finding.summary);
        terminal_.item("", finding.remedy);
      }
      if (i + 1 < findings.size() && findings[i + 1].kind == finding.kind) continue;
      if (alike > most_findings_of_a_kind)
        terminal_.item("", more(alike - most_findings_of_a_kind), Tone::faint);
      alike = 0;
    }
  }

  void expectations(std::span<const Verdict> verdicts) {
    if (verdicts.empty()) return;
    terminal_.line();
    std::size_t width = 0;
    for (const Verdict& verdict : verdicts) width = std::max(width, verdict.text.size());
    for (const Verdict& verdict : verdicts) {
      const std::string place =
          verdict.passed || !verdict.where.file ? "" : "  (" + to_string(verdict.where) + ")";
      terminal_.line(fmt::format("{}  {:<{}}  measured: {}{}", verdict.passed ? "pass" : "FAIL", verdict.text,
                                 width, verdict.measured, place),
                     verdict.passed ? Tone::good : Tone::bad);
    }
  }

  static std::string more(std::size_t count) {
    return "and " + with_commas(count) + " more; --json lists all";
  }

  Terminal terminal_;
  const Results& results_;
  Totals totals_;
};

}  // namespace

void write_summary(std::ostream& out, const RunFacts& facts, const Results& results,
                   std::span<const Verdict> verdicts, bool colour) {
  Summary(Terminal(out, colour), results).write(facts, verdicts);
}

}  // namespace brokersim
