#include "models/library/brokersim/service_bus.hpp"

#include <atomic>
#include <ostream>

#include "models/broker/batch.hpp"

namespace brokersim {
namespace {

std::atomic<std::uint64_t> namespaces_made = 0;

std::string explain(const Objection& objection) {
  return objection.remedy.empty() ? objection.cause : objection.cause + "; " + objection.remedy;
}

NamespaceOptions checked(NamespaceOptions options) {
  const std::vector<Objection> objections = check_namespace(options);
  if (!objections.empty()) throw std::invalid_argument(explain(objections.front()));
  return options;
}

SequenceNumber to_number(std::int64_t number) { return SequenceNumber{static_cast<std::uint64_t>(number)}; }

}  // namespace

std::ostream& operator<<(std::ostream& out, Error error) { return out << name_of(error); }

/// Translates between the public values and the broker's.
class ServiceBus::Core {
 public:
  explicit Core(const NamespaceOptions& options) : broker(checked(options), history) {}

  EntityId resolve(std::string_view path) {
    if (last_id_ == EntityId::none || path != last_path_) {
      const auto [place, is_new] = ids_.try_emplace(absl::string_view(path.data(), path.size()));
      if (is_new) place->second = broker.resolve(path);
      last_path_ = path;
      last_id_ = place->second;
    }
    return last_id_;
  }

  [[nodiscard]] Source source_of(const Receipt& receipt) const {
    if (receipt.issuer_ != serial_) throw std::logic_error("the message or session is of another namespace");
    return {receipt.entity_, {receipt.session_lock_, receipt.session_serial_}};
  }

  Source source_of(const ReadFrom& from) {
    return from.session_ != nullptr ? source_of(*from.session_) : Source{resolve(from.path_)};
  }

  [[nodiscard]] Delivery delivery_of(const Receipt& receipt) const {
    const Source source = source_of(receipt);
    const LockToken token{receipt.lock_, receipt.serial_};
    return {.copy = token.holds() ? token.lock->copy : nullptr,
            .lock = token,
            .session_lock = source.session_lock,
            .entity = source.entity};
  }

  [[nodiscard]] Receipt receipt_for(const Source& source, const LockToken& token = {}) const {
    Receipt receipt;
    receipt.issuer_ = serial_;
    receipt.entity_ = source.entity;
    receipt.lock_ = token.lock;
    receipt.serial_ = token.serial;
    receipt.session_lock_ = source.session_lock.lock;
    receipt.session_serial_ = source.session_lock.serial;
    return receipt;
  }

  [[nodiscard]] ReceivedMessage snapshot(const Delivery& delivery) const {
    ReceivedMessage received{delivery.message(),
                             static_cast<std::int64_t>(delivery.copy->sequence_number),
                             delivery.delivery_count,
                             delivery.state,
                             delivery.message().stamp.enqueued_time,
                             delivery.locked_until,
                             receipt_for({delivery.entity, delivery.session_lock}, delivery.lock)};
    if (received.message_id.empty()) received.message_id = received.id();
    received.origin = {};
    return received;
  }

  /// Ends a call: what it set moving has arrived by the time of the reply.
  template <class T>
  Reply<T> empty_reply(const Refusal& refusal) {
    if (broker.has_due_forward() || broker.next_deadline() <= broker.now()) broker.run_until(broker.now());
    Reply<T> reply;
    reply.error = refusal.error;
    if (refusal) reply.reason = refusal.reason;
    return reply;
  }

  template <class T = std::monostate>
  Reply<T> reply(const Refusal& refusal, T value = {}) {
    Reply<T> result = empty_reply<T>(refusal);
    if (!refusal) result.value_ = std::move(value);
    return result;
  }

  /// Ends a management call, after which a path may mean another entity.
  Reply<> reply(const Broker::Objections& objections) {
    ids_.clear();
    last_id_ = EntityId::none;
    if (objections.empty()) return reply(Refusal{});
    return reply(Refusal{objections.front().error, explain(objections.front()).c_str()});
  }

  Reply<std::vector<ReceivedMessage>> reply(const Result<std::vector<Delivery>>& result) {
    std::vector<ReceivedMessage> messages;
    for (const Delivery& delivery : result.value) messages.push_back(snapshot(delivery));
    return reply(result.refusal, std::move(messages));
  }

  Reply<std::int64_t> send(std::string_view to, std::span<const Message> messages) {
    if (transaction)
      return reply<std::int64_t>(enlist_batch(broker, *transaction, resolve(to), messages, caller));
    const auto [refusal, number] = broker.send(resolve(to), messages, caller);
    return reply(refusal, static_cast<std::int64_t>(number));
  }

  Reply<> settle(const ReceivedMessage& message, const Settlement& settlement) {
    const Delivery delivery = delivery_of(message.receipt);
    return reply(transaction ? enlist(Transaction::Settle{delivery, settlement})
                             : broker.settle(delivery, settlement, caller));
  }

  Reply<AcceptedSession> accept(std::string_view path, const std::string* session_id) {
    const auto [refusal, source] = broker.accept_session(resolve(path), session_id, caller);
    if (refusal) return empty_reply<AcceptedSession>(refusal);
    const Lock& lock = *source.session_lock.lock;
    return reply(refusal, AcceptedSession{std::string(lock.session->id), lock.until, receipt_for(source)});
  }

  Refusal enlist(Transaction::Operation operation) {
    return broker.enlist(*transaction, std::move(operation), caller);
  }

  Transaction end_transaction() {
    if (!transaction) throw std::logic_error("no transaction has begun");
    return *std::exchange(transaction, std::nullopt);
  }

  History history;
  Broker broker;
  const Caller caller;
  std::optional<Transaction> transaction;

 private:
  std::uint64_t serial_ = ++namespaces_made;
  absl::flat_hash_map<std::string, EntityId> ids_;  ///< by the caller's own spelling
  std::string last_path_;
  EntityId last_id_ = EntityId::none;
};

ServiceBus::ServiceBus(const NamespaceOptions& options) : core_(std::make_unique<Core>(options)) {}
ServiceBus::ServiceBus(ServiceBus&& other) noexcept = default;
ServiceBus& ServiceBus::operator=(ServiceBus&& other) noexcept = default;
ServiceBus::~ServiceBus() = default;

Time ServiceBus::now() const { return core_->broker.now(); }

void ServiceBus::advance(Duration duration) {
  if (duration < 0s || later(now(), duration) == never)
    throw std::invalid_argument("the clock only goes forward, and for 292 years at most");
  core_->broker.run_until(now() + duration);
}

Reply<> ServiceBus::create_queue(std::string name, EntityOptions options) {
  return core_->reply(core_->broker.create({Role::queue, "", std::move(name), std::move(options)}, {}));
}

Reply<> ServiceBus::create_topic(std::string name, EntityOptions options) {
  return core_->reply(core_->broker.create({Role::topic, "", std::move(name), std::move(options)}, {}));
}

Reply<> ServiceBus::create_subscription(std::string topic, std::string name, EntityOptions options,
                                        std::vector<RuleOptions> rules) {
  return core_->reply(core_->broker.create(
      {Role::subscription, std::move(topic), std::move(name), std::move(options), std::move(rules)}, {}));
}

Reply<EntityOptions> ServiceBus::describe(std::string_view path) {
  const Entity& entity = core_->broker[core_->resolve(path)];
  const Refusal missing{Error::messaging_entity_not_found, "there is no such entity (ENT-11)"};
  return core_->reply(entity.exists ? Refusal{} : missing, entity.options);
}

Reply<> ServiceBus::update(std::string_view path, const EntityOptions& options) {
  return core_->reply(core_->broker.update(core_->resolve(path), options, {}));
}

Reply<> ServiceBus::remove(std::string_view path) {
  return core_->reply(core_->broker.remove(core_->resolve(path), {}));
}

Reply<> ServiceBus::add_rule(std::string_view subscription, const RuleOptions& rule) {
  return core_->reply(core_->broker.add_rule(core_->resolve(subscription), rule, {}));
}

Reply<> ServiceBus::remove_rule(std::string_view subscription, std::string_view name) {
  return core_->reply(core_->broker.remove_rule(core_->resolve(subscription), name, {}));
}

Reply<std::int64_t> ServiceBus::send(std::string_view to, const Message& message) {
  return core_->send(to, {&message, 1});
}

Reply<std::int64_t> ServiceBus::send_batch(std::string_view to, const std::vector<Message>& messages) {
  return core_->send(to, messages);
}

Reply<> ServiceBus::cancel(std::string_view path, std::int64_t sequence_number) {
  return core_->reply(core_->broker.cancel(core_->resolve(path), to_number(sequence_number), {}));
}

Reply<ReceivedMessage> ServiceBus::receive(ReadFrom from, ReceiveMode mode) {
  Delivery delivery;
  const Refusal refusal = core_->broker.receive(core_->source_of(from), mode, core_->caller, delivery);
  Reply<ReceivedMessage> reply = core_->empty_reply<ReceivedMessage>(refusal);
  if (delivery.copy) reply.value_ = core_->snapshot(delivery);
  return reply;
}

Reply<std::vector<ReceivedMessage>> ServiceBus::receive_deferred(
    ReadFrom from, const std::vector<std::int64_t>& sequence_numbers, ReceiveMode mode) {
  std::vector<SequenceNumber> numbers(sequence_numbers.size());
  std::ranges::transform(sequence_numbers, numbers.begin(), to_number);
  return core_->reply(core_->broker.receive_deferred(core_->source_of(from), numbers, mode, {}));
}

Reply<std::vector<ReceivedMessage>> ServiceBus::peek(ReadFrom from, std::int64_t start, std::size_t count) {
  const SequenceNumber first = to_number(std::max<std::int64_t>(start, 0));
  return core_->reply(core_->broker.peek(core_->source_of(from), first, count, {}));
}

Reply<> ServiceBus::complete(const ReceivedMessage& message) { return core_->settle(message, {}); }

Reply<> ServiceBus::abandon(const ReceivedMessage& message, Properties modified) {
  return core_->settle(message, {.disposition = Disposition::abandon, .modified = std::move(modified)});
}

Reply<> ServiceBus::defer(const ReceivedMessage& message, Properties modified) {
  return core_->settle(message, {.disposition = Disposition::defer, .modified = std::move(modified)});
}

Reply<> ServiceBus::dead_letter(const ReceivedMessage& message, std::string reason, std::string description,
                                Properties modified) {
  return core_->settle(
      message, {Disposition::dead_letter, std::move(reason), std::move(description), std::move(modified)});
}

Reply<> ServiceBus::renew(const ReceivedMessage& message) {
  const Delivery delivery = core_->delivery_of(message.receipt);
  return core_->reply(core_->transaction ? core_->enlist(Transaction::Renew{delivery})
                                         : core_->broker.renew(delivery, {}).refusal);
}

Reply<AcceptedSession> ServiceBus::accept_session(std::string_view path) {
  return core_->accept(path, nullptr);
}

Reply<AcceptedSession> ServiceBus::accept_session(std::string_view path, const std::string& session_id) {
  return core_->accept(path, &session_id);
}

Reply<> ServiceBus::renew(const AcceptedSession& session) {
  return core_->reply(core_->broker.renew_session(core_->source_of(session.receipt), {}).refusal);
}

void ServiceBus::close(const AcceptedSession& session) {
  core_->broker.close_session(core_->source_of(session.receipt));
  advance(0s);
}

Reply<std::string> ServiceBus::get_state(const AcceptedSession& session) {
  const auto [refusal, state] = core_->broker.get_state(core_->source_of(session.receipt), {});
  return state ? core_->reply(refusal, state->text) : core_->empty_reply<std::string>(refusal);
}

Reply<> ServiceBus::set_state(const AcceptedSession& session, const std::optional<std::string>& state) {
  const Source source = core_->source_of(session.receipt);
  const auto blob = state ? std::optional(SessionState{*state, {std::ssize(*state)}}) : std::nullopt;
  return core_->reply(core_->transaction ? core_->enlist(Transaction::SetState{source, blob})
                                         : core_->broker.set_state(source, blob, {}));
}

void ServiceBus::begin_transaction() {
  if (core_->transaction) throw std::logic_error("a transaction has begun already");
  core_->transaction.emplace();
}

Reply<> ServiceBus::commit() { return core_->reply(core_->broker.commit(core_->end_transaction(), {})); }

void ServiceBus::rollback() { core_->end_transaction(); }

}  // namespace brokersim
