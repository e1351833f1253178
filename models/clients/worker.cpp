#include "models/clients/worker.hpp"

#include <algorithm>
#include <limits>

#include "models/clients/group.hpp"

namespace brokersim {
namespace {

const Settlement completion{Disposition::complete};
const Settlement abandonment{Disposition::abandon};
const Settlement deferral{Disposition::defer};

bool is_reminder(const Delivery& delivery) { return delivery.message().origin.purpose == Purpose::reminder; }

/// The message itself, or the operations that `send` takes out of it.
std::span<const Message> parts_of(const Message& message, const SendSpec& send) {
  const auto& operations = message.origin.operations;
  return send.unbundle && operations ? std::span(*operations) : std::span(&message, 1);
}

}  // namespace

Worker::Worker(Receiver& receiver)
    : receiver_(receiver),
      processor_(receiver.processor),
      group_(processor_.group),
      connection_(processor_.connection),
      service_(group_.world.service),
      renewal_(service_.calendar, Action::of<&Worker::renew>(*this)) {}

[[gnu::always_inline]] inline void Worker::record(EventKind kind, const Task& task, Outcome outcome,
                                                  Error error) {
  const Delivery& delivery = task.delivery;
  const bool shares_call =
      &task != tasks_.data() && std::any_of(std::as_const(tasks_).data(), &task,
                                            [](const Task& other) { return other.entry != nullptr; });
  service_.history.record({.kind = kind,
                           .error = error,
                           .outcome = outcome,
                           .entity = delivery.entity,
                           .message = &delivery.message(),
                           .copy = delivery.copy.get(),
                           .client = connection_.caller.client,
                           .amount = delivery.delivery_count,
                           .detail = shares_call ? "batch" : ""});
}

void Worker::choose_entry(Task& task) {
  const Delivery& delivery = task.delivery;
  group_.world.loop_watch.on_handler(service_.history, delivery.entity, delivery.message(),
                                     *connection_.caller.client);
  if (delivery.copy->attempts < std::numeric_limits<std::uint16_t>::max()) ++delivery.copy->attempts;
  task.entry = &group_.handler.choose(delivery);
}

void Worker::begin_handler(Task& task) {
  task.is_running = true;
  const bool is_late = !group_.takes_sessions && task.delivery.locked_until <= service_.now();  // CLI-8
  record(EventKind::handler_started, task, Outcome::complete,
         is_late ? Error::message_lock_lost : Error::none);
}

void Worker::end_handler(Task& task, Outcome outcome) {
  task.is_running = false;
  record(EventKind::handler_ended, task, outcome, Error::none);
}

void Worker::start() {
  Handler& handler = group_.handler;
  Duration processing{};
  bool has_usual_time = false;
  for (Task& task : tasks_) {
    if (is_reminder(task.delivery)) continue;
    choose_entry(task);
    // A batch takes as long as its slowest message. Those with the consumer's time share one draw of it.
    if (task.entry->spec.processing || !std::exchange(has_usual_time, true)) {
      processing = std::max(processing, handler.processing(*task.entry, handler.scope_of(task.delivery)));
    }
    begin_handler(task);
  }
  const Delivery& first = tasks_.front().delivery;
  if (group_.renews_messages) renewal_.begin(first.locked_until, group_.spec.max_auto_lock_renewal_duration);
  processed_at_ = later(service_.now(), processing);
  service_.calendar.at(processed_at_, Action::of<&Worker::on_processed>(*this));
}

void Worker::on_processed() {
  if (processed_at_ != service_.now()) return;  // it was meant for a handler that has crashed since
  processed_at_ = never;
  if (!group_.spec.cpu || tasks_.front().entry == nullptr) return conclude_all();
  const Duration cpu = group_.handler.cpu(group_.handler.scope_of(tasks_.front().delivery));
  execution_ = connection_.host->execute(cpu, Action::of<&Worker::conclude_all>(*this));
}

void Worker::conclude_all() {
  execution_ = Host::Execution::none;
  for (const Task& task : tasks_) {
    if (task.entry != nullptr && task.entry->spec.action == Do::crash) {
      return processor_.crash(task.entry->spec.lasting, task.entry->spec.link);
    }
  }
  unfinished_ = tasks_.size() + 1;
  for (Task& task : tasks_) conclude(task);
  on_task_done();
}

void Worker::conclude(Task& task) {
  if (task.entry == nullptr) return settle(task, completion);  // a reminder
  Handler::Entry& entry = *task.entry;
  const auto end_as = [this, &task](Outcome outcome) {
    end_handler(task, outcome);
    settle(task, task.entry->settlement);
  };
  if (entry.spec.wait_for && group_.deferrals->must_wait(*entry.spec.wait_for, task.delivery)) {
    end_handler(task, Outcome::defer);
    return settle(task, deferral, &entry.spec);
  }
  if (entry.spec.session_state && !task.has_stored_state && group_.takes_sessions) return store_state(task);
  switch (entry.spec.action) {
    case Do::complete:
      return entry.sends.empty() ? end_as(Outcome::complete) : send_next(task);
    case Do::pause:
      processor_.pause(entry.spec.lasting);
      [[fallthrough]];
    case Do::abandon:
      return end_as(Outcome::abandon);
    case Do::dead_letter:
      return end_as(Outcome::dead_letter);
    case Do::defer:
      if (!entry.spec.fetch_after) return end_as(Outcome::defer);
      group_.deferrals->begin_deferral(task.delivery.copy->sequence_number);
      return send(task, group_.entity,
                  group_.handler.reminder(task.delivery, entry, *connection_.caller.client),
                  [end_as] { end_as(Outcome::defer); });
    case Do::retry_later:
      return send(task, group_.entity, group_.handler.retry(task.delivery, entry),
                  [end_as] { end_as(Outcome::retry_later); });
    case Do::ignore:
    case Do::crash:
      end_handler(task, Outcome::ignore);
      receiver_.on_ignored();
      return on_task_done();
  }
}

template <class Then>
void Worker::send(Task& task, EntityId to, MessageRef message, Then then) {
  const Message& draft = *message;
  connection_.call(
      {.work = {Operation::send, to, {}, {&draft, 1}}},
      [this, to, &draft] { return service_.broker.send(to, {&draft, 1}, connection_.caller).refusal.error; },
      [this, &task, to, then, message = std::move(message)](Error error) {
        if (error == Error::none) return then();
        give_up(to, *message, error);
        fail(task);
      });
}

void Worker::send_next(Task& task) {
  std::vector<Handler::Send>& sends = task.entry->sends;
  for (; task.next_send < sends.size(); ++task.next_send, task.next_operation = 0) {
    Handler::Send& next = sends[task.next_send];
    const auto parts = parts_of(task.delivery.message(), next.spec);
    if (next.spec.transaction || task.next_operation == parts.size()) continue;
    return send(task, next.to, group_.handler.pass_on(task.delivery, parts[task.next_operation++], next),
                [this, &task] { send_next(task); });
  }
  if (std::ranges::any_of(sends, [](const Handler::Send& one) { return one.spec.transaction; }))
    return commit(task);
  end_handler(task, Outcome::send);
  settle(task, completion);
}

/// The completion and the transactional sends go in one request, via the entity that is read (TX-7).
void Worker::commit(Task& task) {
  struct Draft {
    Delivery delivery;
    std::vector<EntityId> destinations;
    std::vector<Message> messages;
    bool is_committed = false;
  };
  const auto draft = std::make_shared<Draft>(Draft{task.delivery});
  for (Handler::Send& send : task.entry->sends) {
    if (!send.spec.transaction) continue;
    for (const Message& part : parts_of(task.delivery.message(), send.spec)) {
      draft->destinations.push_back(send.to);
      draft->messages.push_back(*group_.handler.pass_on(task.delivery, part, send));
    }
  }
  const Work work{Operation::transaction, group_.entity, task.delivery.message().size, draft->messages};
  end_handler(task, Outcome::send);
  connection_.call(
      {work, &receiver_.order},
      [this, draft] {
        Broker& broker = service_.broker;
        Transaction transaction;
        Refusal refusal =
            broker.enlist(transaction, Transaction::Settle{draft->delivery, completion}, connection_.caller);
        for (std::size_t i = 0; i < draft->messages.size() && !refusal; ++i) {
          refusal = broker.enlist(transaction, Transaction::Send{draft->destinations[i], draft->messages[i]},
                                  connection_.caller);
        }
        if (!refusal) refusal = broker.commit(transaction, connection_.caller);
        draft->is_committed = !refusal;
        return refusal.error;
      },
      [this, &task, draft](Error error) {
        if (error == Error::none || error == Error::message_lock_lost || error == Error::session_lock_lost)
          return on_settled(task, error);
        for (std::size_t i = 0; i < draft->messages.size() && !draft->is_committed; ++i) {
          give_up(draft->destinations[i], draft->messages[i], error);
        }
        settle(task, abandonment);  // CLI-3, TX-3
      });
}

void Worker::give_up(EntityId to, const Message& message, Error error) {
  service_.history.record({.kind = EventKind::send_failed,
                           .error = error,
                           .entity = to,
                           .message = &message,
                           .client = connection_.caller.client});
}

/// As a handler that throws (CLI-3).
void Worker::fail(Task& task) {
  end_handler(task, Outcome::abandon);
  settle(task, abandonment);
}

void Worker::store_state(Task& task) {
  task.has_stored_state = true;
  const Bytes size = group_.handler.session_state(*task.entry, group_.handler.scope_of(task.delivery));
  const Source session{group_.entity, task.delivery.session_lock};
  connection_.call(
      {{Operation::request, group_.entity}, &receiver_.order},
      [this, size, session] {
        const auto state = size > Bytes{} ? std::optional(SessionState{.size = size}) : std::nullopt;
        return service_.broker.set_state(session, state, connection_.caller).error;
      },
      [this, &task](Error error) {
        if (error == Error::none) return conclude(task);
        processor_.report("set_state", error);
        fail(task);
      });
}

void Worker::settle(Task& task, const Settlement& settlement, const HandlerEntry* waiting) {
  if (!task.delivery.lock.was_issued()) return on_task_done();
  connection_.call(
      {{Operation::settle, group_.entity, task.delivery.message().size}, &receiver_.order},
      [this, &settlement, waiting, delivery = task.delivery] {
        const Error error = service_.broker.settle(delivery, settlement, connection_.caller).error;
        if (group_.deferrals == nullptr || error != Error::none) return error;
        if (waiting != nullptr && delivery.copy->fate == EventKind::remaining) {
          group_.deferrals->keep(delivery, *waiting->wait_for, waiting->timeout);
        }
        if (settlement.disposition == Disposition::defer)
          group_.deferrals->end_deferral(delivery.copy->sequence_number);
        if (is_reminder(delivery)) group_.deferrals->remind(delivery.message().origin.reminds_of);
        return error;
      },
      [this, &task](Error error) { on_settled(task, error); });
}

void Worker::on_settled(const Task& task, Error error) {
  if (error == Error::session_lock_lost) {
    receiver_.on_session_error(task.delivery.session_lock);
  } else if (error != Error::none && error != Error::message_lock_lost) {
    processor_.report("settle", error);
  }
  on_task_done();
}

void Worker::on_task_done() {
  if (--unfinished_ > 0) return;
  renewal_.end();
  tasks_.clear();
  receiver_.on_idle(*this);
}

void Worker::fetch(SequenceNumber number) {
  fetching_ = number;
  const CopiesByNumber& deferred = service_.broker[group_.entity].deferred;
  const auto found = deferred.find(number);
  auto fetched = std::make_shared<std::vector<Delivery>>();
  connection_.call(
      {{Operation::receive, group_.entity, found != deferred.end() ? found->second->message->size : Bytes{}},
       &receiver_.order},
      [this, number, fetched, source = receiver_.source()] {
        auto result = service_.broker.receive_deferred(source, {&number, 1}, group_.spec.receive_mode,
                                                       connection_.caller);
        *fetched = std::move(result.value);
        return result.refusal.error;
      },
      [this, number, fetched, session = receiver_.source().session_lock](Error error) {
        fetching_ = SequenceNumber::none;
        if (error == Error::none) {
          add(std::move(fetched->front()));
          return start();
        }
        processor_.report("receive_deferred", error);
        if (error == Error::session_lock_lost) receiver_.on_session_error(session);
        if (error == Error::session_lock_lost || error == Error::messaging_entity_disabled ||
            is_transient(error)) {
          group_.deferrals->give_back(number);
        }
        receiver_.on_idle(*this);
      });
}

void Worker::renew() {
  const std::uint32_t round = renewal_.round();
  connection_.call(
      {{Operation::request, group_.entity}, &receiver_.order},
      [this, round, delivery = tasks_.front().delivery] {
        const auto [refusal, locked_until] = service_.broker.renew(delivery, connection_.caller);
        if (!refusal) renewal_.extend(round, locked_until);
        return refusal.error;
      },
      [this, round](Error error) { renewal_.on_answer(round, error); });
}

void Worker::lose_link() {
  for (Task& task : tasks_) task.delivery.lock.serial = std::numeric_limits<std::uint64_t>::max();
  renewal_.end();
}

void Worker::kill() {
  for (Task& task : tasks_) {
    if (task.is_running) end_handler(task, Outcome::interrupted);
  }
  if (execution_ != Host::Execution::none)
    connection_.host->cancel(std::exchange(execution_, Host::Execution::none));
  if (fetching_ != SequenceNumber::none)
    group_.deferrals->give_back(std::exchange(fetching_, SequenceNumber::none));
  renewal_.end();
  tasks_.clear();
  processed_at_ = never;
}

}  // namespace brokersim
