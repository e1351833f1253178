#include "tests/models/reference/core_driver.hpp"

#include <absl/strings/ascii.h>

namespace brokersim::reference {
namespace {

Properties properties_of(const std::map<std::string, Value>& values) {
  Properties properties;
  for (const auto& [name, value] : values) properties.set(name, value);
  return properties;
}

Message message_of(const Letter& letter) {
  Message message{letter.id,   letter.session,      properties_of(letter.properties),
                  letter.size, letter.time_to_live, letter.scheduled};
  if (!letter.key.empty()) message.properties.set(Header::partition_key, letter.key);
  if (!letter.subject.empty()) message.properties.set(Header::subject, letter.subject);
  return message;
}

Letter letter_of(const Message& message) {
  const auto text = [&](Header header) { return std::string(message.properties.text(header)); };
  Letter letter{.id = message.id(),
                .session = message.session_id,
                .key = text(Header::partition_key),
                .subject = text(Header::subject),
                .size = message.size,
                .time_to_live = message.time_to_live,
                .scheduled = message.scheduled_enqueue_time,
                .enqueued = message.stamp.enqueued_time,
                .first_number = value_of(message.stamp.enqueued_sequence_number),
                .hops = message.stamp.hops,
                .reason = text(Header::dead_letter_reason),
                .source = text(Header::dead_letter_source)};
  if (!named<SystemReason>(letter.reason)) letter.description = text(Header::dead_letter_error_description);
  for (const auto& [name, value] : message.properties) {
    if (!name.is_header()) letter.properties[std::string(name.spelling())] = value;
  }
  return letter;
}

RuleOptions rule_of(const RuleSketch& sketch) {
  const Message wanted = message_of(sketch.wanted);
  return {sketch.name,
          std::string(name_of(sketch.filter)),
          {wanted.message_id, wanted.session_id, wanted.properties},
          std::string(name_of(sketch.action))};
}

Settlement settlement_of(const Operation& operation) {
  const std::map<Verb, Disposition> dispositions{{Verb::complete, Disposition::complete},
                                                 {Verb::abandon, Disposition::abandon},
                                                 {Verb::defer, Disposition::defer},
                                                 {Verb::dead_letter, Disposition::dead_letter},
                                                 {Verb::release, Disposition::release}};
  const std::string text = operation.text.value_or("");
  return {dispositions.at(operation.verb), text, text, properties_of(operation.modified)};
}

std::optional<SessionState> state_of(const Operation& operation) {
  return operation.text ? std::optional(SessionState{*operation.text, operation.size}) : std::nullopt;
}

Address address_of(const std::string& path) {
  const std::size_t end = std::min(path.find("/$"), path.size());
  return {path.substr(0, end), *named<Place>(std::string_view(path).substr(end))};
}

template <class T>
Reply fact(const Refusal& refusal, std::string name, T value) {
  return refusal ? Reply{refusal.error}
                 : Reply{.facts = {{std::move(name), static_cast<std::int64_t>(value)}}};
}

Reply lock_time(const Result<Time>& result) {
  return fact(result.refusal, "locked until", result.value.time_since_epoch().count());
}

}  // namespace

CoreDriver::CoreDriver(const NamespaceOptions& options) : broker_(options, history_) {
  history_.subscribe(*this);
  for (const std::string_view path : all_paths) broker_.resolve(path);
}

void CoreDriver::record(const Event& event) {
  if (event.kind != EventKind::remaining) return;
  census_.push_back({address_of(history_[event.entity].path), value_of(event.copy->sequence_number),
                     letter_of(*event.message), event.copy->state, event.copy->failed_deliveries});
}

Reply CoreDriver::apply(const Operation& operation) {
  const auto waiters = starved_waiters();
  Reply reply = perform(operation, broker_.caller(nullptr, {operation.grants}));
  broker_.finish_forwarding();
  for (const auto& [source, watcher] : waiters) {
    const bool is_woken =
        std::ranges::any_of(broker_.wakeups, [id = source.entity, who = watcher](const Wakeup& wakeup) {
          return wakeup.entity == id && wakeup.watcher == who;
        });
    // The reference never reports this fact, so it is a difference.
    if (!is_woken && broker_.receivable(source) > 0)
      reply.facts.emplace_back(broker_[source.entity].path + " woke nobody", 1);
  }
  broker_.wakeups.clear();
  return reply;
}

/// Those who wait with nothing to receive, and so must be woken when there is something.
std::vector<std::pair<Source, Watcher>> CoreDriver::starved_waiters() const {
  std::vector<std::pair<Source, Watcher>> waiters;
  for (const EntityId id : waiting_) waiters.emplace_back(Source{id}, Watcher::none);
  for (const auto& [label, session] : sessions_) {
    if (waiting_.contains(session.entity)) waiters.emplace_back(session, static_cast<Watcher>(label));
  }
  std::erase_if(waiters, [&](const auto& waiter) { return broker_.receivable(waiter.first) > 0; });
  return waiters;
}

/// ENT-9
EntityId CoreDriver::resolve(const Operation& operation) {
  const std::string path = operation.address.text();
  if (path.empty()) return EntityId::none;
  return broker_.resolve(operation.verb == Verb::peek ? absl::AsciiStrToUpper(path) : path);
}

Reply CoreDriver::perform(const Operation& operation, const Caller& caller) {
  if (operation.verb == Verb::commit) {
    return {broker_.commit(transactions_.extract(operation.transaction).mapped(), caller).error};
  }
  if (operation.transaction != 0) return {enlist(operation, caller).error};
  const EntityId id = resolve(operation);
  switch (operation.verb) {
    case Verb::wait:
      broker_.run_until(broker_.now() + operation.duration);
      return {};
    case Verb::audit:
      return audit();
    case Verb::drop_locks:
      broker_.drop_locks(id);
      return {};
    case Verb::start_waiting:
      waiting_.insert(id);
      broker_.count_waiting(id, 1);
      return {};
    case Verb::stop_waiting:
      waiting_.extract(id);
      broker_.count_waiting(id, -1);
      return {};
    case Verb::send: {
      std::vector<Message> messages;
      for (const Letter& letter : operation.letters) messages.push_back(message_of(letter));
      const auto [refusal, number] = broker_.send(id, messages, caller);
      return fact(refusal, "number", number);
    }
    case Verb::cancel:
      return {broker_.cancel(id, SequenceNumber{operation.numbers[0]}, caller).error};
    case Verb::receive:
    case Verb::fetch:
    case Verb::peek:
      return read(operation, caller);
    case Verb::renew:
      return lock_time(broker_.renew(deliveries_.at(operation.delivery), caller));
    case Verb::accept: {
      const auto [refusal, source] = broker_.accept_session(id, operation.text ? &*operation.text : nullptr,
                                                            caller, static_cast<Watcher>(operation.label));
      if (refusal) return {refusal.error};
      sessions_[operation.label] = source;
      const Lock& lock = *source.session_lock.lock;
      return fact({}, std::string(lock.session->id), lock.until.time_since_epoch().count());
    }
    case Verb::renew_session:
      return lock_time(broker_.renew_session(sessions_.at(operation.session), caller));
    case Verb::close:
      broker_.close_session(sessions_.at(operation.session));
      return {};
    case Verb::get_state: {
      const auto [refusal, state] = broker_.get_state(sessions_.at(operation.session), caller);
      return state ? fact(refusal, state->text, state->size.count) : Reply{refusal.error};
    }
    case Verb::set_state:
      return {broker_.set_state(sessions_.at(operation.session), state_of(operation), caller).error};
    default:
      if (operation.delivery == 0) return manage(operation, caller);
      return {broker_.settle(deliveries_.at(operation.delivery), settlement_of(operation), caller).error};
  }
}

Reply CoreDriver::manage(const Operation& operation, const Caller& caller) {
  const EntityId id = resolve(operation);
  Broker::Objections objections;
  if (operation.verb == Verb::create) {
    const std::string& path = operation.address.path;
    EntityDescription description{operation.role, "", path, operation.options, {}};
    if (operation.role == Role::subscription) {
      description.topic = path.substr(0, path.find('/'));
      description.name = path.substr(path.find('/') + 1);
    }
    for (const RuleSketch& rule : operation.rules) description.rules.push_back(rule_of(rule));
    objections = broker_.create(description, caller);
  }
  if (operation.verb == Verb::update) objections = broker_.update(id, operation.options, caller);
  if (operation.verb == Verb::remove) objections = broker_.remove(id, caller);
  if (operation.verb == Verb::add_rule)
    objections = broker_.add_rule(id, rule_of(operation.rules[0]), caller);
  if (operation.verb == Verb::remove_rule)
    objections = broker_.remove_rule(id, operation.rules[0].name, caller);
  if (operation.verb == Verb::set_health)
    objections = broker_.set_health(id, operation.count, {operation.is_down});
  return {objections.empty() ? Error::none : objections.front().error};
}

Reply CoreDriver::read(const Operation& operation, const Caller& caller) {
  const Source source = operation.session != 0 ? sessions_.at(operation.session) : Source{resolve(operation)};
  std::vector<SequenceNumber> numbers;
  for (const Number number : operation.numbers) numbers.push_back(SequenceNumber{number});
  const auto [refusal, deliveries] = [&]() -> Result<std::vector<Delivery>> {
    if (operation.verb == Verb::peek) return broker_.peek(source, numbers[0], operation.count, caller);
    if (operation.verb == Verb::fetch)
      return broker_.receive_deferred(source, numbers, operation.mode, caller);
    Delivery delivery;
    if (const Refusal refused = broker_.receive(source, operation.mode, caller, delivery)) return refused;
    return std::vector<Delivery>(delivery.copy ? 1 : 0, delivery);
  }();
  Reply reply{refusal.error};
  for (const Delivery& delivery : deliveries) {
    if (operation.verb != Verb::peek || reply.messages.empty())
      deliveries_[operation.label + reply.messages.size()] = delivery;
    reply.messages.push_back({address_of(broker_[delivery.entity].path),
                              value_of(delivery.copy->sequence_number), letter_of(delivery.message()),
                              delivery.state, delivery.delivery_count, delivery.locked_until});
  }
  return reply;
}

Refusal CoreDriver::enlist(const Operation& operation, const Caller& caller) {
  Transaction& transaction =
      transactions_.try_emplace(operation.transaction, operation.cross_entity).first->second;
  const auto part = [&]() -> Transaction::Operation {
    if (operation.verb == Verb::send)
      return Transaction::Send{resolve(operation), message_of(operation.letters[0])};
    if (operation.verb == Verb::set_state)
      return Transaction::SetState{sessions_.at(operation.session), state_of(operation)};
    const Delivery& delivery = deliveries_.at(operation.delivery);
    if (operation.verb == Verb::renew) return Transaction::Renew{delivery};
    return Transaction::Settle{delivery, settlement_of(operation)};
  };
  return broker_.enlist(transaction, part(), caller);
}

/// Unlike a peek, it sees into every entity and is no activity.
Reply CoreDriver::audit() {
  broker_.take_census();
  Reply reply{.messages = std::exchange(census_, {})};
  sort_by_address(reply.messages);
  for (const std::string_view path : all_paths) {
    const Entity& entity = broker_[broker_.resolve(path)];
    if (!entity.exists) continue;
    reply.facts.emplace_back(entity.path + " receivable", broker_.receivable({entity.id}));
    // Where the entity can be deleted, the deletion shows this.
    if (entity.options.auto_delete_on_idle == forever)
      reply.facts.emplace_back(entity.path + " last used", entity.last_activity.time_since_epoch().count());
    if (entity.root) reply.facts.emplace_back(entity.path + " size", entity.root->size.count);
  }
  reply.facts.emplace_back("has work", broker_.has_work(broker_.now()));
  return reply;
}

}  // namespace brokersim::reference
