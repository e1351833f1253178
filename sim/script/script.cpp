#include "sim/script/script.hpp"

#include <map>

#include <fmt/core.h>

#include "analysis/analysis.hpp"
#include "models/broker/batch.hpp"
#include "models/workload/categories.hpp"
#include "sim/engine/memory_guard.hpp"
#include "sim/script/steps.hpp"

namespace brokersim {

using script::Answer;
using script::Step;
using script::StepKind;

class ScriptRun::Parts {
 public:
  Parts(const Scenario& scenario, std::uint64_t skipped_violations)
      : scenario_(scenario),
        client_(history.add_client("script", "script")),
        analysis_(history, {}, Scrutiny::losses),
        categories_({}, scenario.service_bus.seed, history),
        broker_(scenario.service_bus, history),
        ids_(scenario.service_bus.seed, "script", "newid"),
        caller_{.client = &client_} {
    analysis_.skip_violations(skipped_violations);
    history.subscribe(analysis_);
  }
  ~Parts() { history.unsubscribe_all(); }

  ScriptOutcome run() {
    if (!broker_.install(scenario_.entities).empty()) throw std::logic_error("the topology was not checked");
    const MemoryGuard memory([this] { return describe_backlog(broker_, nullptr); });
    const bool passed = run(scenario_.script->steps);
    named_.clear();
    broker_.take_census();
    ScriptOutcome outcome{analysis_.finish(false), std::move(verdicts_)};
    history.unsubscribe_all();
    if (passed)
      std::ranges::move(judge(scenario_.expectations, outcome.results), back_inserter(outcome.verdicts));
    return outcome;
  }

  History history;

 private:
  using Answers = std::vector<Answer>;

  /// Returns false once a step has failed.
  bool run(const std::vector<Step>& steps) {
    return std::ranges::all_of(steps, [&](const Step& step) {
      const Caller outer = caller_;
      if (step.rights) caller_ = broker_.caller(&client_, *step.rights);
      const std::size_t verdicts_before = verdicts_.size();
      for (std::int64_t round = 1; round <= step.repeat && !has_failed(); ++round) {
        verdicts_.resize(verdicts_before);  // the last round speaks for all
        run(step);
        if (has_failed() && step.repeat > 1) verdicts_.back().measured += fmt::format(", in round {}", round);
      }
      caller_ = outer;
      return !has_failed();
    });
  }

  [[nodiscard]] bool has_failed() const { return !verdicts_.empty() && !verdicts_.back().passed; }

  void run(const Step& step) {
    Answers answers;
    const Refusal refusal = perform(step, answers);
    if (has_failed()) return;
    for (Answer& answer : answers) answer.time = broker_.now();
    if (auto verdict = judge_step(step, refusal.error, refusal.reason, answers))
      verdicts_.push_back(*verdict);
    for (std::size_t i = 0; i < std::min(step.as.size(), answers.size()); ++i)
      named_[step.as[i]] = answers[i];
    broker_.run_until(broker_.now());
  }

  Refusal perform(const Step& step, Answers& answers) {
    switch (step.kind) {
      case StepKind::send:
        return send(step, answers);
      case StepKind::cancel:
        return broker_.cancel(source_of(step).entity, number_of(step.references.front()), caller_);
      case StepKind::receive:
        return receive(step, answers);
      case StepKind::receive_deferred:
        return receive_deferred(step, answers);
      case StepKind::peek:
        return peek(step, answers);
      case StepKind::renew:
        return renew(step, answers);
      case StepKind::accept_session:
        return accept_session(step, answers);
      case StepKind::close:
        broker_.close_session(source_of(step));
        return {};
      case StepKind::set_state:
        return set_state(step);
      case StepKind::get_state: {
        const auto [refusal, state] = broker_.get_state(source_of(step), caller_);
        if (state) answers.push_back({.state = *state});
        return refusal;
      }
      case StepKind::transaction:
        return transact(step);
      case StepKind::wait:
        broker_.run_until(broker_.now() + step.duration);
        return {};
      case StepKind::check:
        check(step);
        return {};
      case StepKind::intervene:
        return intervene(step);
      default:
        return settle(step);
    }
  }

  const Answer& named(const script::Reference& name) const { return named_.at(std::get<std::string>(name)); }

  SequenceNumber number_of(const script::Reference& reference) const {
    const auto* number = std::get_if<SequenceNumber>(&reference);
    return number != nullptr ? *number : named(reference).sequence_number;
  }

  /// The step's place, or else where its first message came from.
  Source source_of(const Step& step) {
    if (!step.place) return named(step.references.front()).source;
    return step.place->is_session ? named_.at(step.place->text).source
                                  : Source{broker_.resolve(step.place->text)};
  }

  void write(Message& message, const MessageFields& fields) {
    MessageWriter& writer =
        writers_
            .try_emplace(&fields, fields, scenario_.service_bus.seed, fmt::format("send {}", writers_.size()))
            .first->second;
    const sql::Scope scope{.message = message, .random = ids_, .now = broker_.now()};
    writer.write_plain_session_id(message, scope);
    writer.write(message, scope);
  }

  Refusal send(const Step& step, Answers& answers) {
    const Source to = source_of(step);
    const auto record = [&](EventKind kind, const Message& message, Error error) {
      history.record(
          {.kind = kind, .error = error, .entity = to.entity, .message = &message, .client = &client_});
    };
    std::vector<Message> messages(static_cast<std::size_t>(step.batch_size));
    for (std::size_t i = 0; i < messages.size(); ++i) {
      Message& message = messages[i];
      message.origin = {.producer = &client_, .number = ++created_, .created = broker_.now()};
      write(message, step.fields);
      if (!step.batch.empty()) write(message, step.batch[i]);
      if (!message.session_id.empty()) categories_.assign(message, message.session_id);
      record(EventKind::created, message, Error::none);
    }
    const auto [refusal, number] = [&]() -> Result<SequenceNumber> {
      if (transaction_) return enlist_batch(broker_, *transaction_, to.entity, messages, caller_);
      return broker_.send(to.entity, messages, caller_);
    }();
    if (refusal) {
      for (const Message& message : messages) record(EventKind::send_failed, message, refusal.error);
    }
    answers.push_back({.sequence_number = number, .source = to});
    return refusal;
  }

  /// To the analysis, a message that a script completes or takes has been through a handler.
  void handle(const Delivery& delivery) {
    for (const EventKind kind : {EventKind::handler_started, EventKind::handler_ended}) {
      history.record({.kind = kind,
                      .entity = delivery.entity,
                      .message = &delivery.message(),
                      .copy = delivery.copy.get(),
                      .client = &client_,
                      .amount = delivery.delivery_count});
    }
  }

  void take(const Step& step, const Source& source, const Delivery& delivery, Answers& answers) {
    if (step.mode == ReceiveMode::receive_and_delete) handle(delivery);
    answers.push_back({delivery, delivery.copy->sequence_number, source});
  }

  /// A step that expects a list, or a count, takes all there is unless it says otherwise.
  static std::size_t wanted_by(const Step& step) {
    if (step.count) return static_cast<std::size_t>(*step.count);
    if (step.expected && step.expected->count > 0) return std::numeric_limits<std::size_t>::max();
    return std::max<std::size_t>(1, step.as.size());
  }

  /// TX-8
  Refusal use_in_transaction(const Source& source) {
    if (!transaction_ || !transaction_->cross_entity) return {};
    if (transaction_->via == EntityId::none) transaction_->via = source.entity;
    if (broker_[transaction_->via].top == broker_[source.entity].top) return {};
    return {Error::invalid_operation, "the transaction goes via another entity (TX-8)"};
  }

  Refusal receive(const Step& step, Answers& answers) {
    const Source source = source_of(step);
    if (const Refusal refusal = use_in_transaction(source)) return refusal;
    while (answers.size() < wanted_by(step)) {
      Delivery delivery;
      if (const Refusal refusal = broker_.receive(source, step.mode, caller_, delivery)) return refusal;
      if (!delivery.copy) break;
      take(step, source, delivery, answers);
    }
    if (answers.empty())
      history.record({.kind = EventKind::empty_receive, .entity = source.entity, .client = &client_});
    return {};
  }

  Refusal receive_deferred(const Step& step, Answers& answers) {
    const Source source = source_of(step);
    if (const Refusal refusal = use_in_transaction(source)) return refusal;
    std::vector<SequenceNumber> numbers;
    for (const script::Reference& reference : step.references) numbers.push_back(number_of(reference));
    const auto [refusal, deliveries] = broker_.receive_deferred(source, numbers, step.mode, caller_);
    for (const Delivery& delivery : deliveries) take(step, source, delivery, answers);
    return refusal;
  }

  // PEEK-2
  Refusal peek(const Step& step, Answers& answers) {
    const Source source = source_of(step);
    std::uint64_t unnamed = 0;
    std::uint64_t& next = step.cursor.empty() ? unnamed : cursors_[{source.entity, step.cursor}];
    const std::uint64_t start = step.start ? static_cast<std::uint64_t>(*step.start) : next;
    const auto [refusal, deliveries] = broker_.peek(source, SequenceNumber{start}, wanted_by(step), caller_);
    for (const Delivery& delivery : deliveries) take(step, source, delivery, answers);
    if (!refusal) next = answers.empty() ? start : value_of(answers.back().sequence_number) + 1;
    return refusal;
  }

  Refusal enlist(Transaction::Operation operation) {
    return broker_.enlist(*transaction_, std::move(operation), caller_);
  }

  Refusal settle(const Step& step) {
    for (const script::Reference& name : step.references) {
      const Delivery& delivery = named(name).delivery;
      if (step.kind == StepKind::complete && delivery.lock.was_issued() && delivery.copy) handle(delivery);
      const Refusal refusal = transaction_ ? enlist(Transaction::Settle{delivery, step.settlement})
                                           : broker_.settle(delivery, step.settlement, caller_);
      if (refusal) return refusal;
    }
    return {};
  }

  Refusal renew(const Step& step, Answers& answers) {
    if (transaction_ && !step.place)
      return enlist(Transaction::Renew{named(step.references.front()).delivery});
    const auto [refusal, until] = step.place
                                      ? broker_.renew_session(source_of(step), caller_)
                                      : broker_.renew(named(step.references.front()).delivery, caller_);
    answers.push_back({.delivery = {.locked_until = until}});
    return refusal;
  }

  Refusal accept_session(const Step& step, Answers& answers) {
    const Source entity = source_of(step);
    if (const Refusal refusal = use_in_transaction(entity)) return refusal;
    const auto [refusal, source] =
        broker_.accept_session(entity.entity, step.session_id ? &*step.session_id : nullptr, caller_);
    if (refusal) return refusal;
    const Lock& lock = *source.session_lock.lock;
    answers.push_back({.delivery = {.locked_until = lock.until},
                       .source = source,
                       .session_id = std::string(lock.session->id)});
    return {};
  }

  Refusal set_state(const Step& step) {
    std::optional<SessionState> state;
    if (step.state || step.state_size) {
      const std::string text = step.state.value_or("");
      state = {text, step.state_size.value_or(Bytes{std::ssize(text)})};
    }
    const Source session = source_of(step);
    return transaction_ ? enlist(Transaction::SetState{session, state})
                        : broker_.set_state(session, state, caller_);
  }

  /// TX-8: a client that settles a message has received from its entity, before it sent anything.
  EntityId via_of(const Step& transaction) {
    if (transaction.place) return source_of(transaction).entity;
    for (const Step& step : transaction.steps) {
      const bool settles = step.kind >= StepKind::complete && step.kind <= StepKind::renew && !step.place;
      if (!step.as.empty()) break;
      if (settles || step.kind == StepKind::set_state) return source_of(step).entity;
    }
    return EntityId::none;
  }

  Refusal transact(const Step& step) {
    transaction_ = {.cross_entity = step.cross_entity,
                    .via = step.cross_entity ? via_of(step) : EntityId::none};
    const bool passed = run(step.steps);
    const Transaction ended = *std::exchange(transaction_, std::nullopt);
    return passed && !step.rollback ? broker_.commit(ended, caller_) : Refusal{};
  }

  void check(const Step& step) {
    // A copy counts as lost only once nobody holds it.
    for (auto& [name, answer] : named_) {
      CopyRef& copy = answer.delivery.copy;
      const EventKind fate = copy ? copy->fate : EventKind::remaining;
      if (fate == EventKind::expired || fate == EventKind::destroyed) copy.reset();
    }
    for (const Expectation& expectation : step.checks) {
      if (!has_failed()) verdicts_.push_back(analysis_.check(expectation));
    }
  }

  Refusal intervene(const Step& step) {
    objections_ = apply(step.intervention, broker_, caller_);
    return objections_.empty() ? Refusal{}
                               : Refusal{objections_.front().error, objections_.front().cause.c_str()};
  }

  // Each part may hold messages of those above it.
  const Scenario& scenario_;
  const Client& client_;
  Analysis analysis_;
  Categories categories_;
  Broker broker_;
  std::map<std::string, Answer> named_;
  std::optional<Transaction> transaction_;

  Random ids_;
  Caller caller_;
  std::uint64_t created_ = 0;
  std::map<const MessageFields*, MessageWriter> writers_;
  std::map<std::pair<EntityId, std::string>, std::uint64_t> cursors_;
  std::vector<Objection> objections_;  ///< of the last `do`, whose refusal points into them
  std::vector<Verdict> verdicts_;
};

ScriptRun::ScriptRun(const Scenario& scenario, std::uint64_t skipped_violations)
    : parts_(std::make_unique<Parts>(scenario, skipped_violations)) {}
ScriptRun::~ScriptRun() = default;

History& ScriptRun::history() { return parts_->history; }
ScriptOutcome ScriptRun::run() { return parts_->run(); }

}  // namespace brokersim
