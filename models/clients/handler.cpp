#include "models/clients/handler.hpp"

#include <fmt/core.h>

namespace brokersim {
namespace {

Disposition disposition_of(Do action) {
  switch (action) {
    case Do::abandon:
    case Do::pause:
      return Disposition::abandon;
    case Do::dead_letter:
      return Disposition::dead_letter;
    case Do::defer:
      return Disposition::defer;
    default:
      return Disposition::complete;
  }
}

}  // namespace

Handler::Handler(World& world, const ConsumerSpec& spec, const std::string& streams)
    : world_(world),
      spec_(spec),
      ids_(world.seed(), streams, "newid"),
      processing_(world.seed(), streams, "processing"),
      cpu_(world.seed(), streams, "cpu"),
      delays_(world.seed(), streams, "delay"),
      states_(world.seed(), streams, "session state") {
  const auto add = [&](const HandlerEntry& entry) {
    const std::string owner = fmt::format("{} entry {}", streams, entries_.size());
    auto& sends = entries_
                      .emplace_back(entry, Random(world.seed(), owner, "chance"),
                                    Settlement{disposition_of(entry.action), entry.reason})
                      .sends;
    for (const SendSpec& send : entry.send) {
      sends.push_back(
          {send, world.service.broker.resolve(send.to),
           MessageWriter(send.fields, world.seed(), fmt::format("{} send {}", owner, sends.size()))});
    }
  };
  static const HandlerEntry otherwise_complete;  // CLI-3
  for (const HandlerEntry& entry : spec.handler) add(entry);
  add(otherwise_complete);
}

Handler::Entry& Handler::search(const sql::Scope& scope) {
  for (Entry& entry : entries_) {
    if (entry.spec.when && !entry.spec.when->holds(scope)) continue;
    if (entry.spec.chance >= 1 || entry.chances.fraction() < entry.spec.chance) return entry;
  }
  return entries_.back();
}

MessageRef Handler::resend(const Delivery& delivery, const Message& message, Purpose purpose) {
  MessageRef copy = world_.drafts.keep(message);
  copy->scheduled_enqueue_time = never;
  for (const Header header :
       {Header::dead_letter_reason, Header::dead_letter_error_description, Header::dead_letter_source}) {
    copy->properties.remove(header);
  }
  copy->origin.purpose = purpose;
  copy->origin.note = delivery.copy->note;
  copy->origin.earlier_attempts = delivery.copy->attempts;
  return copy;
}

MessageRef Handler::pass_on(const Delivery& delivery, const Message& message, Send& send) {
  const Entity& source = world_.service.broker[delivery.entity];
  const bool is_dead_letter =
      source.is_sub_queue() || message.properties.find(Header::dead_letter_source) != nullptr;
  MessageRef copy = resend(delivery, message, is_dead_letter ? Purpose::resubmission : Purpose::passed_on);
  if (!is_dead_letter && send.to != source.top->id)
    copy->origin.earlier_attempts = 0;  // the next stage counts its own

  const Time now = world_.service.now();
  const sql::Scope scope{
      *copy, ids_, delivery.copy->sequence_number, delivery.delivery_count, delivery.copy->attempts, now};
  send.writer.write_plain_session_id(*copy, scope);
  send.writer.write(*copy, scope);
  if (send.spec.set) {
    if (const auto error = send.spec.set->apply(*copy, scope)) {
      throw BadInput(send.spec.where,
                     fmt::format("'{}' fails for message {}: {}", send.spec.set->text(), copy->id(), *error),
                     "check the types of the properties it reads");
    }
  }
  // Sent back under its own id, it stands for the original, and is lost if that id is still remembered
  // (DUP-4).
  if (send.to == source.top->id && copy->id() == delivery.message().id())
    copy->origin.purpose = Purpose::resubmission;
  if (!copy->origin.category && !copy->origin.operations && !copy->session_id.empty()) {
    world_.categories.assign(*copy, copy->session_id);
  }
  return copy;
}

MessageRef Handler::retry(const Delivery& delivery, const Entry& entry) {
  const sql::Scope scope = scope_of(delivery);
  MessageRef copy = resend(delivery, delivery.message(), Purpose::retry);
  copy->scheduled_enqueue_time = later(scope.now, entry.spec.delay.duration(delays_, &scope));
  if (!entry.spec.keep_message_id) {
    const std::string id = copy->id();
    const std::uint64_t number = ++world_.retries[world_.service.broker[delivery.entity].top->id];
    copy->message_id = fmt::format("{}-retry-{}", id.substr(0, id.rfind("-retry-")), number);
  }
  return copy;
}

MessageRef Handler::reminder(const Delivery& delivery, const Entry& entry, const Client& author) {
  const sql::Scope scope = scope_of(delivery);
  return world_.drafts.keep(
      {.session_id = delivery.message().session_id,
       .scheduled_enqueue_time = later(scope.now, entry.spec.fetch_after->duration(delays_, &scope)),
       .origin = {.producer = &author,
                  .number = ++reminders_,
                  .created = scope.now,
                  .reminds_of = delivery.copy->sequence_number,
                  .purpose = Purpose::reminder}});
}

}  // namespace brokersim
