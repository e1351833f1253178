#include <algorithm>

#include "models/base/quantity.hpp"
#include "models/base/text.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"
#include "sim/scenario/trace_keys.hpp"

namespace brokersim::loading {
namespace {

using P = ProducerSpec;

Type<Rate> rate(bool may_be_max) {
  return {{.kind = "rate", .min = 0, .choices = may_be_max ? Names{"max"} : Names{}},
          [=](Node& node, Reader& /*reader*/) {
            if (text_of(node) != "max") return Rate{parse_rate(node.text, node.where)};
            if (!may_be_max) refuse(node, "a stage cannot ramp to max", "give a rate such as 100/s");
            return Rate{std::numeric_limits<double>::infinity()};
          }};
}

const Section<Stage>& stage_keys() {
  static const auto section =
      Section<Stage>("a stage")
          .key("duration", &Stage::duration, duration(), "how long the ramp lasts; 0 is a step")
          .required()
          .key("rate", &Stage::rate, rate(false), "the rate at its end")
          .required();
  return section;
}

/// Its file is read later, by `prepare_replays`.
void read_trace(Node& node, P& /*producer*/, Reader& reader) {
  TraceSpec spec;
  trace_keys().read(node, spec, reader);
}

Type<std::string> family() {
  return {{"text"}, [](Node& node, Reader& reader) {
            const auto& names = reader.family_names;
            if (!names.contains(text_of(node)) && !reader.failed({"categories"})) {
              reader.report_unknown(node, "there is no family " + node.describe() + " under categories",
                                    node.text,
                                    [&] { return std::vector<std::string>(names.begin(), names.end()); });
            }
            return node.text;
          }};
}

bool trace_gives(const Node& node, std::string_view key) {
  return node.has("trace") && node.at("trace").has(key);
}

bool loops_without_end(const Node& node) {
  return trace_gives(node, "loop") && folded(node.at("trace").at("loop").text) == "unlimited";
}

void check_arrivals(const Node& node, const P& producer, Reader& reader) {
  const std::string name = "the producer " + quote(node.key);
  const auto is_bad = [&](std::string_view key) { return node.has(key) && node.at(key).is_bad(); };
  const bool staged = !producer.stages.empty() || is_bad("stages");
  const bool counted = producer.count != unlimited || is_bad("count");
  const std::optional<Duration>& end = reader.scenario.duration;
  const auto require_end = [&] {
    if (counted || end || producer.stop != forever || is_bad("stop") || reader.failed({"duration"})) return;
    reader.report(node, name + " never stops", "give it a count or a stop, or give the scenario a duration");
  };
  if (node.has("trace")) {
    if (loops_without_end(node)) require_end();
    if (node.has("rate") || staged) {
      reader.report(node.at(node.has("rate") ? "rate" : "stages"), name + " takes its times from its trace",
                    "remove rate and stages; trace.speed changes the pace");
    }
  } else if (staged) {
    if (producer.rate && producer.rate->is_max()) {
      reader.report(node.at("rate"), "stages cannot ramp from max", "give a rate such as 100/s");
    }
  } else if (!node.has("rate") && !counted) {
    reader.report(node, name + " has nothing to send", "give it a rate, a count, stages or a trace");
  } else if (producer.rate && producer.rate->per_second == 0) {
    reader.report(node.at("rate"), name + " has nothing to send at a rate of 0",
                  "raise the rate, or add stages");
  } else {
    require_end();
  }
  if (end && producer.start >= *end) {
    reader.report(node.at("start"), name + " starts too late to send anything",
                  "start it before the scenario's duration of " + to_string(*end));
  }
}

/// SEND-5 with PART-3: each message's own id would be its partition key.
void check_batch(const Node& node, const P& producer, const std::string& path, Reader& reader) {
  const EntityDescription* to = producer.batch > 1 ? find_entity(reader, path) : nullptr;
  if (to == nullptr || !to->options.requires_duplicate_detection) return;
  const NamespaceOptions& service_bus = reader.scenario.service_bus;
  if (!to->options.enable_partitioning && !(service_bus.tier == Tier::premium && service_bus.partitions > 1))
    return;
  const bool category_is_session = !producer.fields.session_id && producer.bundle == 0 &&
                                   (node.has("categories") || trace_gives(node, "category"));
  if (node.has("partition_key") || gives_session(producer.fields) || trace_gives(node, "session_id") ||
      category_is_session)
    return;
  reader.report(
      node.at("batch"),
      quote(to->name) + " is partitioned and detects duplicates, so it refuses a batch with no key (SEND-5)",
      "give the producer a partition_key, or send one message at a time");
}

void check_producer(Node& node, P& producer, Reader& reader) {
  check_arrivals(node, producer, reader);
  if (!node.has("to") && !trace_gives(node, "to") && !node.at("trace").is_bad()) {
    reader.note_failure("to");
    reader.report(node, "a producer needs `to`", "add it: the queue or topic that it sends to");
  }
  check_batch(node, producer, producer.to, reader);
  reader.has_bundles |= producer.bundle > 0;
  for (const auto& [own, column] : {std::pair("categories", "category"), std::pair("size", "size"),
                                    std::pair("session_id", "session_id")}) {
    if (node.has(own) && trace_gives(node, column)) {
      reader.report(node.at(own), std::string(own) + " and trace." + column + " contradict each other",
                    "keep one");
    }
  }
  reader.vocabulary.has_categories |= node.has("categories") || trace_gives(node, "category") ||
                                      trace_gives(node, "session_id") || gives_session(producer.fields);
}

}  // namespace

void prepare_replays(Node& producers, Reader& reader) {
  if (reader.completing) return;
  for (Node& node : producers.children) {
    if (!node.has("trace") || node.is_bad() || node.at("to").is_bad()) continue;
    P& producer = *std::ranges::find(reader.scenario.producers, node.key, &P::name);
    prepare_replay(*node.find("trace"), producer, reader);
    for (const std::string& path : producer.destinations) check_batch(node, producer, path, reader);
  }
}

Type<ProducerSpec> producer() {
  static const auto section = [] {
    Section<P> keys("a producer");
    keys.key("to", &P::to, destination(), "the queue or topic that it sends to")
        .key("categories", &P::categories, family(), "the family that its messages belong to")
        .key("rate", &P::rate, rate(true), "how often it creates a message")
        .key("stages", &P::stages, list_of(stage_keys().type()), "ramps of the rate, after which it stops")
        .key("arrivals", &P::arrivals, choice<Arrivals>(), "how the gaps between messages vary")
        .only("with stages, or a rate other than max", {"rate", "stages", "trace"},
              [](const P& spec, const Reader& /*reader*/) {
                return !spec.stages.empty() || (spec.rate && !spec.rate->is_max());
              })
        .key("trace", trace_keys().form(), "a recorded workload to replay", read_trace)
        .key("count", &P::count, limit(), "how many messages it creates")
        .key("max_in_flight", &P::max_in_flight, limit(), "sends that may await their answer at once")
        .key("batch", &P::batch, integer(1), "messages in one send")
        .key("bundle", &P::bundle, integer(0), "operations in one ledger message; 0 for none")
        .key("lost_acknowledgements", &P::lost_acknowledgements, share(),
             "accepted sends that time out all the same");
    add_client_keys(keys);
    return keys.embed(message_keys(), &P::fields).then(check_producer);
  }();
  return {section.form(), [read = section.type().read](Node& node, Reader& reader) {
            // The default size is the message's own, not that of MessageFields.
            if (reader.completing && !node.has("size") && !trace_gives(node, "size")) {
              node.children.emplace_back(size().show(Message{}.size)).key = "size";
            }
            return read(node, reader);
          }};
}

}  // namespace brokersim::loading
