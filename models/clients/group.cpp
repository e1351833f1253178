#include "models/clients/group.hpp"

#include <algorithm>

namespace brokersim {

Group::Group(World& shared, const ConsumerSpec& consumer, const std::string& path, bool has_sessions,
             Deferrals* store)
    : world(shared),
      spec(consumer),
      name(spec.from.find('*') == std::string::npos ? spec.name : spec.name + "@" + path),
      entity(world.service.broker.resolve(path)),
      takes_sessions(has_sessions),
      renews_messages(!takes_sessions && spec.batch == 1 &&
                      spec.receive_mode == ReceiveMode::peek_lock),  // CLI-21
      receive_timeout(takes_sessions ? spec.session_idle_timeout.value_or(spec.retry.try_timeout)
                                     : spec.retry.try_timeout),
      deferrals(store),
      handler(world, spec, "consumer " + name),
      recovery_(world.service.calendar, Action::of<&Group::begin_recovery>(*this)) {
  scale(spec.instances);
  recovery_.set(later(Time(spec.start), spec.recover_deferred_every));
}

void Group::scale(std::int64_t instances) {
  while (std::ssize(processors) < instances) {
    processors.push_back(
        std::make_unique<Processor>(*this, name + "#" + std::to_string(processors.size() + 1)));
    processors.back()->connection.add_latency(added_latency_);
  }
  std::int64_t place = 0;
  for (const auto& processor : processors) processor->set_wanted(place++ < instances);
}

void Group::add_latency(Duration change) {
  added_latency_ += change;
  for (const auto& processor : processors) processor->connection.add_latency(change);
}

bool Group::has_messages() const {
  const Broker& broker = world.service.broker;
  const Entity& source = broker[entity];
  if (source.forwards() || !source.takes_receives()) return false;
  if (takes_sessions ? source.available > 0 : broker.receivable({entity}) > 0) return true;
  return deferrals != nullptr && (deferrals->has_work() ||
                                  (spec.recover_deferred_every != forever && deferrals->has_forgotten_any()));
}

bool Group::has_work() {
  // The search starts where it last succeeded, as this is asked after every event while a run drains.
  auto& [processor, receiver] = last_busy_;
  const std::size_t slots = processors.empty() ? 0 : processors.front()->receivers.size();
  for (std::size_t left = processors.size() * slots; left > 0; --left) {
    if (processors[processor]->receivers[receiver]->has_work()) return true;
    receiver = (receiver + 1) % slots;
    if (receiver == 0) processor = (processor + 1) % processors.size();
  }
  return false;
}

void Group::begin_recovery() {
  recovery_.set(later(world.service.now(), spec.recover_deferred_every));
  const auto first =
      std::ranges::find_if(processors, [](const auto& processor) { return processor->is_receiving(); });
  if (first != processors.end()) recover_from(**first, SequenceNumber::none, ++recovery_round_);
}

/// Peeks through the entity, a page a request, for deferred messages (DEF-2).
void Group::recover_from(Processor& processor, SequenceNumber from, std::uint64_t round) {
  constexpr std::size_t page_size = 250;  // PEEK-3
  const Work least{.operation = Operation::peek, .entity = entity};
  auto page = std::make_shared<std::vector<Delivery>>();
  processor.connection.call(
      {least},
      [this, &processor, from, page] {
        auto result = world.service.broker.peek({entity}, from, page_size, processor.connection.caller);
        *page = std::move(result.value);
        if (page->size() > 1 && !world.service.capacity.is_unlimited()) {
          world.service.capacity.add(
              {.operation = Operation::peek, .entity = entity, .count = std::ssize(*page)},
              {.operation = Operation::peek, .entity = entity});
        }
        return result.refusal.error;
      },
      [this, &processor, round, page](Error error) {
        if (error != Error::none) return processor.report("peek", error);
        for (const Delivery& seen : *page) {
          if (seen.state == MessageState::deferred) deferrals->recall(seen.copy->sequence_number);
        }
        if (page->size() < page_size || round != recovery_round_) return;
        recover_from(processor, SequenceNumber{value_of(page->back().copy->sequence_number) + 1}, round);
      });
}

}  // namespace brokersim
