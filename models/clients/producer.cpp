#include "models/clients/producer.hpp"

#include <fmt/core.h>

namespace brokersim {

Producer::Producer(World& world, const ProducerSpec& spec, Time end, Action on_stop)
    : connection(world, spec, spec.name, "producer " + spec.name),
      world_(world),
      spec_(spec),
      start_(spec.start),
      end_(std::min(end, Time(spec.stop))),
      on_stop_(on_stop),
      is_closed_loop_(spec.rate && spec.rate->is_max()),
      max_in_flight_(is_closed_loop_ && spec.max_in_flight == unlimited ? 1 : spec.max_in_flight),
      arrivals_(spec, Random(world.seed(), "producer " + spec.name, "arrivals")),
      trace_(spec.trace ? spec.trace() : nullptr),
      family_(world.categories.family(spec.categories)),
      writer_(spec.fields, world.seed(), "producer " + spec.name),
      picks_(world.seed(), "producer " + spec.name, "category"),
      ids_(world.seed(), "producer " + spec.name, "newid"),
      losses_(world.seed(), "producer " + spec.name, "lost acknowledgement") {
  for (const std::string& path : spec.destinations.empty() ? std::vector{spec.to} : spec.destinations)
    destinations_.push_back({world.service.broker.resolve(path)});
  world.service.history.clients[connection.caller.client->index].calls = max_in_flight_;
  Duration stages{};
  for (const Stage& stage : spec.stages) stages = later(Time(stages), stage.duration).time_since_epoch();
  if (!spec.stages.empty()) end_ = std::min(end_, later(start_, stages));

  Calendar& calendar = world.service.calendar;
  if (!is_closed_loop_) {
    schedule_next(next_arrival());
    return;
  }
  if (end_ != never) calendar.remind(end_, Action::of<&Producer::stop>(*this));
  calendar.at(start_, Action::of<&Producer::fill_window>(*this));
}

Duration Producer::next_arrival() { return spec_.rate || !spec_.stages.empty() ? arrivals_.next() : 0ns; }

void Producer::schedule_next(Duration arrival) {
  Calendar& calendar = world_.service.calendar;
  if (created_ >= spec_.count || (trace_ && !trace_->next(row_))) {
    return calendar.after(0s, Action::of<&Producer::stop>(*this));
  }
  const Time due = later(start_, trace_ ? row_.offset : arrival);
  // A double cannot tell a message that is due at the very end from one a nanosecond before, after weeks.
  if (later(due, due.time_since_epoch() / (1LL << 51U)) < end_)
    return calendar.at(due, Action::of<&Producer::on_due>(*this));
  calendar.at(end_ != never ? end_ : calendar.now(), Action::of<&Producer::stop>(*this));
}

void Producer::on_due() {
  const Duration arrival = next_arrival();  // first, so that its slow arithmetic overlaps the rest
  create();
  schedule_next(arrival);
}

void Producer::fill_window() {
  while (!has_stopped_ && in_flight_ < max_in_flight_) {
    if (created_ >= spec_.count || world_.service.now() >= end_) return stop();
    create();
  }
}

void Producer::create() {
  Destination& to = destinations_[row_.destination];
  if (spec_.bundle > 0) {
    write(to.operations.emplace_back(), to.entity);
    if (std::ssize(to.operations) < spec_.bundle) return;
    close_bundle(to);
  } else {
    write(next_in_batch(to), to.entity);
  }
  if (static_cast<std::int64_t>(to.filling->size) >= spec_.batch) close_batch(to);
}

void Producer::write(Message& message, EntityId to) {
  const Time now = world_.service.now();
  message.message_id.clear();
  message.session_id.clear();
  message.properties.clear();
  message.size = 1_KB;
  message.origin = {
      .producer = connection.caller.client, .number = static_cast<std::uint64_t>(++created_), .created = now};
  if (trace_) {
    std::swap(message.properties, row_.properties);
    message.size = row_.size.value_or(message.size);
    if (!row_.category.empty()) world_.categories.assign(message, row_.category);
  }
  if (family_ != nullptr && !message.origin.category) family_->assign(message, picks_, turn_);
  if (message.origin.category) message.session_id = message.origin.category->name;
  if (!row_.session_id.empty()) message.session_id = row_.session_id;

  const auto take_session_as_category = [&] {
    if (!message.origin.category && !message.session_id.empty())
      world_.categories.assign(message, message.session_id);
  };
  const sql::Scope scope{.message = message, .random = ids_, .now = now};
  writer_.write_plain_session_id(message, scope);
  take_session_as_category();
  writer_.write(message, scope);
  take_session_as_category();
  world_.service.history.record(
      {.kind = EventKind::created, .entity = to, .message = &message, .client = connection.caller.client});
}

Message& Producer::next_in_batch(Destination& to) {
  if (to.filling == nullptr) to.filling = &batches_.take();
  Batch& batch = *to.filling;
  batch.to = to.entity;
  if (batch.size == batch.messages.size()) batch.messages.emplace_back();
  return batch.messages[batch.size++];
}

void Producer::close_bundle(Destination& to) {
  Message& ledger = next_in_batch(to);
  ledger.size = {};
  for (const Message& operation : to.operations) ledger.size += operation.size;
  ledger.origin = {.producer = connection.caller.client,
                   .number = ++bundles_,
                   .created = to.operations.front().origin.created,
                   .purpose = Purpose::bundle};
  ledger.origin.operations = std::make_shared<const std::vector<Message>>(std::exchange(to.operations, {}));
}

void Producer::close_batch(Destination& to) {
  waiting_.push(std::exchange(to.filling, nullptr));
  send_waiting();
}

void Producer::send_waiting() {
  for (; !waiting_.empty() && in_flight_ < max_in_flight_; ++in_flight_) {
    Batch& batch = *waiting_.pop();
    connection.call(
        {.work = {Operation::send, batch.to, {}, batch.filled()},
         .needs_answer = max_in_flight_ != unlimited},
        [this, &batch] {
          const Error error =
              world_.service.broker.send(batch.to, batch.filled(), connection.caller).refusal.error;
          const double share = spec_.lost_acknowledgements;
          return error == Error::none && share > 0 && losses_.fraction() < share ? Error::service_timeout
                                                                                 : error;
        },
        [this, &batch](Error error) { on_sent(batch, error); });
  }
}

void Producer::on_sent(Batch& batch, Error error) {
  for (Message& message : std::span(batch.messages.data(), std::exchange(batch.size, 0))) {
    if (error != Error::none) {
      world_.service.history.record({.kind = EventKind::send_failed,
                                     .error = error,
                                     .entity = batch.to,
                                     .message = &message,
                                     .client = connection.caller.client});
    }
    message.origin.category.reset();
    message.origin.operations.reset();
  }
  batches_.give_back(batch);
  --in_flight_;
  send_waiting();
  if (!is_closed_loop_) return;

  const Time now = world_.service.now();
  answers_at_once_ = std::exchange(last_answer_, now) == now ? answers_at_once_ + 1 : 0;
  if (spec_.count == unlimited && answers_at_once_ - max_in_flight_ > 100'000) {
    throw CannotFinish(
        fmt::format("producer {0} loops without time passing: {0} -> {1} -> {0}, as its rate is max and a "
                    "send takes no time; give "
                    "it a latency, a count or a rate",
                    spec_.name, spec_.to));
  }
  fill_window();
}

void Producer::stop() {
  if (std::exchange(has_stopped_, true)) return;
  for (Destination& to : destinations_) {
    if (!to.operations.empty()) close_bundle(to);
    if (to.filling != nullptr) close_batch(to);
  }
  on_stop_();
}

}  // namespace brokersim
