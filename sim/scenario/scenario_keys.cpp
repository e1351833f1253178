#include "sim/scenario/distributions.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"
#include "sim/scenario/yaml.hpp"

namespace brokersim::loading {
namespace {

using S = Scenario;

const Section<Costs>& cost_keys() {
  using C = Costs;
  static const auto section =
      Section<C>("costs")
          .key("queue_send", &C::queue_send, duration(), "a send to a queue")
          .key("topic_publish", &C::topic_publish, duration(), "a send to a topic")
          .key("copy", &C::copy, duration(), "each copy into a subscription")
          .key("receive", &C::receive, duration(), "a delivery")
          .key("settle", &C::settle, duration(), "a settlement")
          .key("sql_filter", &C::sql_filter, duration(), "each evaluation of a SQL filter")
          .key("correlation_filter", &C::correlation_filter, duration(), "each match of a correlation filter")
          .key("session", &C::session, duration(), "accepting a session")
          .key("request", &C::request, duration(), "any other request")
          .key("units_per_entity", &C::units_per_entity, positive_number(), "units that one entity can use")
          .key("busy_after", &C::busy_after, duration_or_never(),
               "the queued work at which ServiceBusy starts")
          .key("credits_per_second", &C::credits_per_second, integer(1), "the budget of basic and standard");
  return section;
}

const Section<Prices>& price_keys() {
  using P = Prices;
  static const auto section =
      Section<P>("prices")
          .key("currency", &P::currency, text(), "the currency of these prices")
          .key("as_of", &P::as_of, text(), "when they held")
          .key("basic_per_million", &P::basic_per_million, number(0), "a million operations on basic")
          .key("standard_per_hour", &P::standard_per_hour, number(0), "the base charge of standard")
          .key("standard_included_millions", &P::standard_included_millions, number(0),
               "the operations a month that it includes")
          .key("standard_per_million", &P::standard_per_million, number(0),
               "a million more, up to 100 million")
          .key("standard_per_million_over_100", &P::standard_per_million_over_100, number(0),
               "a million more, up to 2,500 million")
          .key("standard_per_million_over_2500", &P::standard_per_million_over_2500, number(0),
               "a million beyond that")
          .key("premium_per_unit_hour", &P::premium_per_unit_hour, number(0),
               "an hour of one messaging unit");
  return section;
}

const Section<S>& namespace_keys() {
  using N = NamespaceOptions;
  static const auto section =
      Section<S>("the namespace")
          .embed(Section<N>("")
                     .key("tier", &N::tier, choice<Tier>(), "its features, limits and capacity")
                     .key("messaging_units", &N::messaging_units, integer(1), "the capacity of premium")
                     .key("partitions", &N::partitions, integer(1), "the partitions of premium"),
                 &S::service_bus)
          .key("costs", &S::costs, cost_keys().type(), "the capacity model")
          .with_defaults()
          .key("prices", &S::prices, price_keys().type(), "the list prices behind a monthly cost")
          .with_defaults()
          .then([](Node& node, S& scenario, Reader& reader) {
            if (reader.failed({"tier", "messaging_units", "partitions"})) return;
            for (const Objection& objection : check_namespace(scenario.service_bus)) {
              reader.report(node.at(objection.key), objection.cause, objection.remedy);
              reader.note_failure(objection.key);
            }
          });
  return section;
}

Type<RandomDelay> random_delay() {
  return {distribution(Measure::latency).form,
          [](Node& node, Reader& /*reader*/) -> RandomDelay {
            Distribution delay = distribution_of(node, Measure::latency);
            if (const Distribution::Constant* most = delay.constant()) {
              if (most->value == 0) return {};
              delay = Distribution(Distribution::Uniform{0, most->value});
            }
            return {[delay](Random& random) { return delay.duration(random); },
                    node.is_scalar() ? node.text : to_one_line(node)};
          },
          [](const RandomDelay& delay) { return Node::scalar(delay.text); }};
}

const Section<Assumptions>& assumption_keys() {
  using A = Assumptions;
  static const auto section =
      Section<A>("assumptions")
          .key("expiry", &A::expiry, choice<Expiry>(), "whether expiry waits for a receiver")
          .key("next_session", &A::next_session, choice<NextSession>(), "which free session is offered")
          .key("max_hops", &A::max_hops, integer(0, 100), "the forwards that a message may take")
          .key("topic_reordering", &A::topic_reordering, random_delay(),
               "the delay in topics without support_ordering")
          .key("message_overhead", &A::message_overhead, size(),
               "what the broker adds to each message's size");
  return section;
}

void check_warmup(Node& node, S& scenario, Reader& reader) {
  if (!scenario.duration || scenario.warmup < *scenario.duration) return;
  reader.report(node.at("warmup"), "a warmup of " + to_string(scenario.warmup) + " leaves nothing to measure",
                "keep it below the duration of " + to_string(*scenario.duration));
}

void finish_clients(Node& node, S& /*scenario*/, Reader& reader) {
  if (Node* producers = node.find("producers"); producers != nullptr && !producers->is_bad())
    prepare_replays(*producers, reader);
  // A key that could not be read may have been the one that gives categories.
  reader.vocabulary.has_categories |=
      reader.failed({"producers", "consumers", "trace", "handler", "send", "session_id"});
  if (reader.vocabulary.has_categories) return;
  for (const Node* wait : reader.waits) {
    reader.report(*wait, "wait_for looks within a category, and no message has one",
                  "give a producer categories or a session_id");
  }
}

std::vector<Expectation> read_expectations(Node& node, Reader& reader) {
  expect_list(node);
  std::vector<Expectation> parsed;
  const bool names_are_missing =
      entities_are_missing(reader) || reader.failed({"consumers", "handler", "reason"});
  read_items(node, reader, [&](Node& item) {
    if (!item.is_scalar()) {
      refuse(item, "an expectation is a line of text, not " + item.describe(),
             "write it as `completed == 100`");
    }
    const bool uses_names =
        item.text.find('(') != std::string::npos || item.text.find("dead_lettered.") != std::string::npos;
    if (reader.completing || (names_are_missing && uses_names)) return;
    parsed.push_back(parse_expectation(item.text, item.where, reader.vocabulary));
  });
  return parsed;
}

bool is_timed(const S& scenario, const Reader& /*reader*/) { return scenario.script == nullptr; }
constexpr std::string_view timed = "in a scenario that has no script";

Section<S> declare_scenario() {
  Section<S> keys("a scenario");
  // These three shape the document, and are taken out of it before it is read.
  const auto taken = [](Node& /*node*/, S& /*scenario*/, Reader& /*reader*/) {};
  keys.key("description", {"optional text"}, "the question that the scenario answers",
           [](Node& node, S& scenario, Reader& /*reader*/) {
             scenario.description = node.is_null() ? "" : text_of(node);
           })
      .key("include", {"files"}, "files to merge under this one", taken)
      .key("params", {"params"}, "values that $name stands for", taken)
      .key("variants", {"variants"}, "named sets of overrides", taken)
      .embed(Section<NamespaceOptions>("").key("seed", &NamespaceOptions::seed, seed(),
                                               "the seed of every random draw"),
             &S::service_bus)
      .key("duration", &S::duration, duration(1ns), "when producers stop")
      .only(timed, {}, is_timed)
      .key("warmup", &S::warmup, duration(), "the time left out of throughput and latency")
      .only(timed, {}, is_timed)
      .then(check_warmup)
      .key("drain", &S::drain, duration_or_never(), "the longest that the run goes on after its producers")
      .only(timed, {}, is_timed)
      .key("latency", &S::latency, distribution(Measure::latency), "one way, from client to broker")
      .only(timed, {}, is_timed)
      .key("namespace", namespace_keys().form(), "the tier and its capacity",
           [](Node& node, S& scenario, Reader& reader) { namespace_keys().read(node, scenario, reader); })
      .with_defaults()
      .embed(Section<NamespaceOptions>("")
                 .key("assumptions", &NamespaceOptions::assumptions, assumption_keys().type(),
                      "the disputed rules")
                 .with_defaults(),
             &S::service_bus)
      .key("platform", &S::platform, platform(), "the links and hosts that clients use")
      .only(timed, {}, is_timed);
  add_entity_keys(keys);
  return keys
      .key("categories", &S::families, collection_of(family_keys().type()), "families of categories, by name")
      .only(timed, {}, is_timed)
      .key("producers", &S::producers, collection_of(producer()), "the producers, by name")
      .only(timed, {}, is_timed)
      .key("consumers", &S::consumers, collection_of(consumer()), "the consumers, by name")
      .only(timed, {}, is_timed)
      .then(finish_clients)
      .key("timeline", {"timeline"}, "what operators and faults do, and when", read_timeline)
      .only(timed, {}, is_timed)
      .key("script", {"steps"}, "steps that drive the broker, in place of clients", read_script)
      .key("expect", &S::expectations, expectations(), "what must hold at the end");
}

}  // namespace

std::vector<std::pair<std::string, std::string>> assumed_values(const Scenario& scenario) {
  auto values = assumption_keys().values(scenario.service_bus.assumptions);
  const Tier tier = scenario.service_bus.tier;
  for (const auto& [name, value] : cost_keys().values(scenario.costs)) {
    const bool is_premium_cost = name != "credits_per_second";
    if (tier != Tier::ideal && is_premium_cost == (tier == Tier::premium))
      values.emplace_back("costs." + name, value);
  }
  return values;
}

Type<std::vector<Expectation>> expectations() { return {{"expectations"}, read_expectations}; }

const Section<Scenario>& scenario_keys() {
  static const Section<S> section = declare_scenario();
  return section;
}

}  // namespace brokersim::loading
