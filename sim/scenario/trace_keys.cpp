#include "sim/scenario/trace_keys.hpp"

#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

Type<TraceMoment> moment() {
  return {{"text"}, [read = duration().read](Node& node, Reader& reader) -> TraceMoment {
            if (text_of(node).find_first_of("-/:", 2) == std::string::npos) return read(node, reader);
            for (const CellType type : {CellType::zoned_date, CellType::plain_date}) {
              if (const auto date = parse_cell(node.text, type)) return std::get<Time>(*date);
            }
            refuse(node, node.describe() + " is neither a duration nor an ISO date",
                   "write 10m, or 2026-04-03 09:30");
          }};
}

Type<std::int64_t> rounds() {
  Type<std::int64_t> type = limit();
  type.read = [read = type.read](Node& node, Reader& reader) {
    if (std::holds_alternative<bool>(value_of(node)))
      refuse(node, node.describe() + " is not a number of rounds", "write a number, or unlimited");
    return read(node, reader);
  };
  return type;
}

void note_numbers(const std::optional<Distribution>& distribution, TraceSpec& spec) {
  const auto* computed = distribution ? std::get_if<Distribution::Computed>(&distribution->shape) : nullptr;
  if (computed == nullptr) return;
  for (const PropertyName name : computed->formula.expression.properties()) spec.numbers.push_back(name);
}

void note_numbers(const MessageFields& fields, TraceSpec& spec) {
  for (const auto* each : {&fields.size, &fields.time_to_live, &fields.delay}) note_numbers(*each, spec);
}

void note_uses(const HandlerEntry& entry, TraceSpec& spec) {
  note_numbers(entry.processing, spec);
  note_numbers(entry.fetch_after, spec);
  note_numbers(entry.delay, spec);
  for (const SendSpec& send : entry.send) note_numbers(send.fields, spec);
  if (entry.when) spec.filters.push_back(entry.when->filter);
  if (entry.wait_for && entry.wait_for->match) spec.filters.push_back(entry.wait_for->match->filter);
}

void note_uses(const Scenario& scenario, TraceSpec& spec) {
  for (const ConsumerSpec& consumer : scenario.consumers) {
    note_numbers(consumer.processing, spec);
    note_numbers(consumer.cpu, spec);
    for (const HandlerEntry& entry : consumer.handler) note_uses(entry, spec);
  }
  for (const EntityDescription& entity : scenario.entities) {
    if (entity.role != Role::subscription) continue;
    for (const RuleOptions& rule : entity.rules) {
      const auto compiled = sql::Filter::compile(rule.sql, sql::Dialect::rule, rule.parameters);
      if (const auto* filter = std::get_if<sql::Filter>(&compiled)) spec.filters.push_back(*filter);
    }
  }
}

}  // namespace

const Section<TraceSpec>& trace_keys() {
  using T = TraceSpec;
  static const auto section =
      Section<T>("a trace")
          .key("file", &T::file, file(), "the CSV or JSON Lines file to replay")
          .required()
          .short_form()
          .key("time", &T::time, formula(), "a row's time, over its columns")
          .key("unit", &T::unit, choice<TimeUnit>(), "the unit of times that are numbers")
          .key("date_order", &T::date_order, choice<DateOrder>(), "how to read a date such as 03/04/2026")
          .key("category", &T::category, formula(), "a row's category")
          .key("session_id", &T::session_id, formula(), "a row's session")
          .key("size", &T::size, formula(), "a row's size in bytes")
          .key("to", &T::to, formula(), "a row's queue or topic")
          .key("from", &T::from, moment(), "where the window to replay starts")
          .key("until", &T::until, moment(), "where the window to replay ends")
          .key("speed", &T::speed, positive_number(), "how many times faster it is replayed")
          .key("loop", &T::loop, rounds(), "how many times it is replayed");
  return section;
}

void prepare_replay(Node& trace, ProducerSpec& producer, Reader& reader) {
  if (trace.has_bad_part() || !trace.has("file")) return;
  TraceSpec spec{.where = trace.where};
  trace_keys().read(trace, spec, reader);
  spec.is_unit_given = trace.has("unit");
  note_numbers(producer.fields, spec);
  note_uses(reader.scenario, spec);
  spec.find_destination = [&](const std::string& name, const Location& row) {
    if (!name.empty()) return destination_of({.where = row}, name, reader);
    if (!producer.to.empty()) return producer.to;
    throw BadInput(row, "the row has no destination",
                   "give it one, or give the producer a `to` for such rows");
  };
  try {
    Trace prepared = prepare_trace(spec);
    producer.trace = std::move(prepared.open);
    producer.destinations = std::move(prepared.destinations);
    if (producer.to.empty() && !producer.destinations.empty()) producer.to = producer.destinations.front();
  } catch (const BadInput& error) {  // these have their own places, in the trace too
    for (const Problem& problem : error.problems()) reader.report(problem);
  }
}

}  // namespace brokersim::loading
