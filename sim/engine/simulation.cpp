#include "sim/engine/simulation.hpp"

#include "analysis/analysis.hpp"
#include "models/clients/clients.hpp"
#include "models/workload/bad_message.hpp"
#include "sim/engine/engine.hpp"
#include "sim/engine/memory_guard.hpp"
#include "sim/engine/platform.hpp"
#include "sim/timeline/timeline.hpp"

namespace brokersim {
namespace {

/// A constant, because the length of a batch decides how SimGrid rounds the ends of transfers.
constexpr int events_per_batch = 1 << 16;

Duration usual_latency(const Scenario& scenario) {
  const auto* constant = scenario.latency.constant();
  return constant != nullptr ? from_nanoseconds(constant->value) : 0ns;
}

std::vector<std::string> hosts_of(const Scenario& scenario) {
  std::vector<std::string> hosts;
  for (const ProducerSpec& producer : scenario.producers) hosts.push_back(producer.host);
  for (const ConsumerSpec& consumer : scenario.consumers) hosts.push_back(consumer.host);
  std::erase(hosts, "");
  return hosts;
}

/// Names the row, if the message came from a trace. Messages do not carry it, so the trace is read again.
Problem with_row(const BadMessage& error, const Scenario& scenario) {
  Problem problem = error.problems().front();
  const auto producer = std::ranges::find(scenario.producers, error.producer, &ProducerSpec::name);
  if (producer == scenario.producers.end() || !producer->trace) return problem;
  const std::unique_ptr<TraceRows> rows = producer->trace();
  TraceRow row;
  for (std::uint64_t number = 0; number < error.number; ++number) rows->next(row);
  problem.cause += ", in the row at " + to_string(rows->where());
  return problem;
}

/// A message ends the oldest wait (LOCK-2), so each delivery takes the place of one timeout. So does each
/// accepted session.
double waits_under_way(const std::map<EntityId, Waits>& by_entity, const Results& results) {
  double sum = 0;
  const auto add = [&](const Waits::Line& line, std::int64_t answers) {
    const double timeouts = line.timeouts_a_second * seconds(results.simulated_time);
    if (timeouts > 0) sum += line.passed * std::max(0.0, 1 - static_cast<double>(answers) / timeouts);
  };
  for (const auto& [entity, waits] : by_entity) {
    add(waits.for_messages, (*results[entity].tally)[Count::deliveries]);
    add(waits.for_sessions, waits.accepts);
  }
  return sum;
}

}  // namespace

class Simulation::Parts {
 public:
  Parts(const Scenario& scenario, std::uint64_t skipped_violations)
      : scenario_(scenario),
        analysis_(history, {scenario.warmup, scenario.duration}),
        categories_(scenario.families, scenario.service_bus.seed, history),
        service_(scenario.service_bus, scenario.costs, usual_latency(scenario), history),
        platform_(scenario.platform, hosts_of(scenario), service_.calendar),
        world_{.service = service_,
               .categories = categories_,
               .latency = scenario.latency,
               .find_host = [this](const std::string& name) { return platform_.find_host(name); }},
        timeline_(scenario.timeline, world_, clients_) {
    analysis_.skip_violations(skipped_violations);
    history.subscribe(analysis_);
  }
  ~Parts() { history.unsubscribe_all(); }

  [[nodiscard]] double capacity() const { return service_.capacity.per_second(); }

  Results run(const std::function<void(const Progress&)>& on_progress) {
    if (!service_.broker.install(scenario_.entities).empty())
      throw std::logic_error("the topology was not checked");
    std::vector<EntityDescription> entities = scenario_.entities;
    entities.insert(entities.end(), scenario_.later_entities.begin(), scenario_.later_entities.end());
    const MemoryGuard memory(
        [this] { return describe_backlog(service_.broker, clients_ ? &*clients_ : nullptr); });
    clients_.emplace(world_, scenario_.producers, scenario_.consumers, entities,
                     Time(scenario_.duration.value_or(forever)));
    try {
      engine_.run([&](Time bound) {
        // With a platform a batch is a few events, too few to be worth this each time.
        if (std::exchange(events_since_check_, events_since_check_ % events_per_batch) >= events_per_batch) {
          if (on_progress) on_progress(progress());
        }
        return run_ahead(bound);
      });
      service_.broker.take_census();
    } catch (const BadMessage& error) {
      throw BadInput({with_row(error, scenario_)});
    }
    Results results = analysis_.finish(is_unfinished_);
    results.waits_under_way = waits_under_way(clients_->waits(), results);
    history.unsubscribe_all();
    return results;
  }

  History history;

 private:
  std::optional<Time> run_ahead(Time bound) {
    int taken = 0;
    for (; taken < events_per_batch; ++taken) {
      const Time next = service_.next_time();
      if (platform_.has_news() && next > history.now) break;
      const bool is_beyond = next >= bound;
      if (is_beyond || clients_->producers_stopped_at() != never) {
        const Time first = std::min(next, bound);
        if ((clients_->producers_stopped_at() != never || first == never) && ends_before(first))
          return std::nullopt;
        if (is_beyond && next > history.now) {
          events_since_check_ += taken;
          return bound;
        }
      }
      service_.step(next);
    }
    events_since_check_ += taken;
    return history.now;
  }

  /// Once the producers have stopped, the run goes on while a message can move, for at most `drain`.
  bool ends_before(Time next) {
    const Time stopped = std::min(clients_->producers_stopped_at(), history.now);
    const Time drain_start = std::max(stopped, Time(scenario_.duration.value_or(0s)));
    if (next <= std::max(history.now, drain_start)) return false;
    const Time horizon = later(drain_start, scenario_.drain);
    is_unfinished_ = service_.has_work(horizon) || clients_->has_work() || timeline_.has_work();
    if (is_unfinished_ && next <= horizon && next != never) return false;
    history.now = std::max(history.now, is_unfinished_ && horizon != never ? horizon : drain_start);
    return true;
  }

  [[nodiscard]] Progress progress() const {
    if (scenario_.duration)
      return {history.now, std::min(1.0, seconds(history.now) / seconds(*scenario_.duration))};
    double created = 0;
    double wanted = 0;
    for (std::size_t i = 0; i < scenario_.producers.size(); ++i) {
      if (scenario_.producers[i].count == unlimited) return {history.now};
      created += static_cast<double>(clients_->producers[i]->created());
      wanted += static_cast<double>(scenario_.producers[i].count);
    }
    return {history.now, wanted > 0 ? created / wanted : 1};
  }

  // Each part may hold messages of those above it.
  const Scenario& scenario_;
  Analysis analysis_;
  Categories categories_;
  Service service_;
  Engine engine_;
  Platform platform_;
  World world_;
  std::optional<Clients> clients_;
  Timeline timeline_;
  int events_since_check_ = 0;
  bool is_unfinished_ = false;
};

Simulation::Simulation(const Scenario& scenario, std::uint64_t skipped_violations)
    : parts_(std::make_unique<Parts>(scenario, skipped_violations)) {}
Simulation::~Simulation() = default;

History& Simulation::history() { return parts_->history; }
double Simulation::capacity() const { return parts_->capacity(); }
Results Simulation::run(const std::function<void(const Progress&)>& on_progress) {
  return parts_->run(on_progress);
}

}  // namespace brokersim
