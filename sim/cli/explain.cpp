#include <iostream>
#include <limits>

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "analysis/metrics/metric.hpp"
#include "analysis/story/storyteller.hpp"
#include "sim/cli/command.hpp"
#include "sim/engine/run.hpp"
#include "sim/processes/children.hpp"

namespace brokersim {
namespace {

using Json = nlohmann::json;

/// Who overtook whom is known only once it has happened, so a first run, in a process of its own, finds out.
Violation find_violation(const Scenario& scenario, std::uint64_t number) {
  const ChildResult first_run = run_in_child([&] {
    const Results results = Run(scenario, number - 1).finish().results;
    if (results.first_violations.empty()) {
      const std::int64_t count = totals_of(results).tally[Count::ordering_violations];
      throw BadInput({"--violation", 0},
                     count == 0 ? "this run has no ordering violation"
                                : fmt::format("this run has no violation {}", number),
                     count == 0 ? "check --variant, --set and --seed, or explain a --message"
                                : fmt::format("give a number from 1 to {}", count));
    }
    const Violation& found = results.first_violations.front();
    std::string packed;
    Json::to_cbor({found.time.time_since_epoch().count(), found.entity, found.category, found.index,
                   found.message_id, found.overtaken_by, found.cause},
                  packed);
    return packed;
  });
  const Json found = Json::from_cbor(first_run.value());
  return {Time(Duration(found[0].get<Duration::rep>())),
          found[1],
          found[2],
          found[3],
          found[4],
          found[5],
          found[6]};
}

Exit explain(const Arguments& arguments) {
  const auto number = arguments.number("violation", 1, std::numeric_limits<std::int64_t>::max());
  const auto category = arguments.text("category");
  const auto message = arguments.text("message");
  if ((number ? 1 : 0) + (category ? 1 : 0) + (message ? 1 : 0) != 1)
    throw BadInput({"explain", 0}, "it tells one story",
                   "give one of --violation N, --category NAME and --message ID");
  const Scenario scenario = ScenarioFile(arguments.operands[0]).load(arguments.load_options());
  Subject subject = MessageNamed{message.value_or("")};
  if (category) subject = CategoryNamed{*category};
  if (number) subject = find_violation(scenario, *number);

  std::optional<Storyteller> teller;
  Run run(scenario);
  run.history().subscribe(teller.emplace(run.history(), std::move(subject)));
  run.finish();
  if (!teller->has_found_subject()) {
    const std::string flag = category ? "category" : "message";
    throw BadInput({"--" + flag, 0},
                   fmt::format("this run has no {} '{}'", flag, category.value_or(message.value_or(""))),
                   teller->examples().empty()
                       ? fmt::format("it has no {} at all", flag)
                       : "its first few and its last are " + absl::StrJoin(teller->examples(), ", "));
  }
  teller->write(std::cout);
  return Exit::done;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "SCENARIO",
          "Tell the story of one violation, category or message",
          "scenarios/convoy.yaml --variant no-sessions --violation 1",
          {{"violation", "N", "the Nth ordering violation of the run, from 1"},
           {"category", "NAME", "a category, such as order-7"},
           {"message", "ID", "a MessageId, such as shop-17"},
           variant_flag(),
           set_flag(),
           seed_flag()},
          explain};
}

}  // namespace brokersim
