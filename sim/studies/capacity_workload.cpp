#include "sim/studies/capacity_workload.hpp"

#include <algorithm>
#include <numeric>

namespace brokersim {
namespace {

/// A trace that starts again whenever it ends, at a new mean rate.
class LoopedTrace final : public TraceRows {
 public:
  LoopedTrace(OpenTrace open, double own_rate, double rate, bool is_even)
      : open_(std::move(open)), rows_(open_()), own_rate_(own_rate), rate_(rate), is_even_(is_even) {}

  bool next(TraceRow& row) override {
    if (!rows_->next(row)) {
      before_lap_ = count_;
      rows_ = open_();
      if (!rows_->next(row)) return false;
    }
    const bool keeps_times = !is_even_ && own_rate_ > 0;
    row.offset = from_seconds((keeps_times ? before_lap_ + seconds(row.offset) * own_rate_ : count_) / rate_);
    ++count_;
    return true;
  }

  [[nodiscard]] Location where() const override { return rows_->where(); }

 private:
  OpenTrace open_;
  std::unique_ptr<TraceRows> rows_;
  double own_rate_;
  double rate_;
  bool is_even_;
  double count_ = 0;
  double before_lap_ = 0;
};

struct Pace {
  double rate = 0;  ///< 0 if it has none
  Duration length{};
};

Pace pace_of(const ProducerSpec& producer) {
  Pace pace;
  if (producer.trace) {
    double gaps = -1;
    TraceRow row;
    // One round shows the pace of a loop, which may have no end.
    for (const auto rows = producer.trace(); !rows->is_repeating() && rows->next(row); ++gaps)
      pace.length = row.offset;
    return {pace.length > 0s ? gaps / seconds(pace.length) : 0, pace.length};
  }
  if (producer.rate && !producer.rate->is_max()) pace.rate = producer.rate->per_second;
  for (const Stage& stage : producer.stages) {
    pace = {std::max(pace.rate, stage.rate.per_second),
            later(Time(pace.length), stage.duration).time_since_epoch()};
  }
  if (producer.stages.empty() && pace.rate > 0) {
    pace.length = std::min(producer.stop - producer.start,
                           from_seconds(static_cast<double>(producer.count) / pace.rate));
  }
  return pace;
}

Bytes largest_entity(Tier tier) {  // ENT-2
  constexpr std::int64_t gigabyte = 1 << 30;
  return Bytes{gigabyte * (tier == Tier::basic || tier == Tier::standard ? 5 : 80)};
}

}  // namespace

SteadyWorkload::SteadyWorkload(Scenario scenario) : scenario_(std::move(scenario)) {
  if (scenario_.producers.empty()) {
    throw BadInput({scenario_.file, 0}, "capacity scales the producers' rates, and there is no producer",
                   "add one, with a rate such as 100/s");
  }
  find_rates();
  settle_timeline();
  keep_consumers_running();
}

void SteadyWorkload::find_rates() {
  std::vector<ProducerSpec>& producers = scenario_.producers;
  for (const ProducerSpec& producer : producers) {
    const Pace pace = pace_of(producer);
    rates_.push_back(pace.rate);
    length_ = std::max(length_, pace.length);
  }
  length_ = scenario_.duration.value_or(length_);
  if (std::ranges::any_of(producers, [](const ProducerSpec& one) { return !one.stages.empty(); }))
    notes_.emplace_back("Stages are held at their peak.");

  const auto rateless = std::ranges::find(rates_, 0.0);
  if (rateless == rates_.end()) return;
  if (rate() > 0) {
    const std::string& name = producers[static_cast<std::size_t>(rateless - rates_.begin())].name;
    throw BadInput({scenario_.file, 0}, "the producer '" + name + "' has no rate to scale with the others'",
                   "give it a rate such as 100/s, which sets its share of the load");
  }
  std::ranges::fill(rates_, 100);
  for (ProducerSpec& producer : producers) {
    if (producer.rate && producer.rate->is_max() && producer.max_in_flight == unlimited)
      producer.max_in_flight = 1;
    producer.arrivals = Arrivals::even;
  }
  if (producers.size() > 1) notes_.emplace_back("No producer has a rate, so all send equally often.");
}

void SteadyWorkload::settle_timeline() {
  std::vector<Intervention>& timeline = scenario_.timeline;
  const auto passes = [](const Intervention& event) {
    if (event.every) return event.until != forever;
    return event.lasting != forever || (event.verb > Verb::remove_rule && event.verb != Verb::scale);
  };
  if (std::erase_if(timeline, passes) > 0) notes_.emplace_back("The timeline's passing faults are left out.");
  std::ranges::stable_sort(timeline, {}, &Intervention::at);
  bool has_changes = false;
  for (Intervention& event : timeline) {
    if (!event.every) event.at = 0s;
    has_changes |= !event.every;
  }
  if (has_changes) notes_.emplace_back("The timeline's changes apply from the start.");
}

void SteadyWorkload::keep_consumers_running() {
  const std::vector<ConsumerSpec> all = scenario_.consumers;
  std::erase_if(scenario_.consumers, [&](const ConsumerSpec& one) {
    const auto relieves = [&](const ConsumerSpec& next) {
      return next.name != one.name && next.sources == one.sources && next.start >= one.stop;
    };
    return one.stop != forever && std::ranges::any_of(all, relieves);
  });
  for (ConsumerSpec& consumer : scenario_.consumers) {
    consumer.start = 0s;
    consumer.stop = forever;
  }
}

double SteadyWorkload::rate() const { return std::accumulate(rates_.begin(), rates_.end(), 0.0); }

Duration SteadyWorkload::period() const {
  constexpr int draws = 100;
  Random random(Seed{}, "capacity", "period");
  Duration longest{};
  for (const Intervention& event : scenario_.timeline) {
    Duration mean{};
    for (int i = 0; event.every && i < draws; ++i) mean += event.every->duration(random) / draws;
    longest = std::max(longest, mean);
  }
  return longest;
}

double SteadyWorkload::largest_send() const {
  return static_cast<double>(messages_a_send(std::ranges::max(scenario_.producers, {}, messages_a_send)));
}

Scenario SteadyWorkload::scaled(double rate, Duration length, bool is_smooth) const {
  Scenario scenario = scenario_;
  scenario.duration = length;
  scenario.warmup = std::min(scenario.warmup, length / 2);
  const double factor = rate / this->rate();
  for (std::size_t i = 0; i < rates_.size(); ++i) {
    ProducerSpec& producer = scenario.producers[i];
    const double share = rates_[i] * factor;
    // Even producers take turns, or else a thousand of them would be one burst.
    producer.start = 1ns + from_seconds(static_cast<double>(i) / static_cast<double>(rates_.size()) / share);
    producer.stop = forever;
    producer.count = unlimited;
    producer.stages.clear();
    if (is_smooth) producer.arrivals = Arrivals::even;
    if (producer.trace) {
      producer.trace = [open = producer.trace, own = rates_[i], share, is_smooth] {
        return std::make_unique<LoopedTrace>(open, own, share, is_smooth);
      };
    } else {
      producer.rate = Rate{share};
    }
  }
  return scenario;
}

Scenario SteadyWorkload::bursty(double rate, Duration length) const { return scaled(rate, length, false); }

Scenario SteadyWorkload::smooth(double rate, Duration length) const {
  Scenario scenario = scaled(rate, length, true);
  scenario.expectations.clear();
  scenario.drain = length / 3;
  for (EntityDescription& entity : scenario.entities) {
    if (entity.role == Role::subscription) continue;
    entity.options.max_size = std::max(entity.options.max_size, largest_entity(scenario.service_bus.tier));
  }
  return scenario;
}

void remove_delays(Scenario& scenario) {
  for (ProducerSpec& producer : scenario.producers) producer.fields.delay.reset();
  for (ConsumerSpec& consumer : scenario.consumers) {
    for (HandlerEntry& entry : consumer.handler) {
      for (SendSpec& send : entry.send) send.fields.delay.reset();
    }
  }
}

}  // namespace brokersim
